package io.steadyset.set.plan;

import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;

/** Unready pods on a superseded revision, which the StatefulSet controller waits for and never replaces. */
public final class StuckPods {
    public static final String WHY = "unready on a superseded revision";

    private StuckPods() {}

    /** Whether a plain set has stuck pods, or still has the partition that was added for them. */
    public static boolean needAttention(LiveSet set, Snapshot snapshot) {
        return !of(set, snapshot).replace().isEmpty() || UpdateStrategy.hasAddedPartition(set);
    }

    /**
     * The stuck pods of a plain set. Its update strategy is not overridden for them, since {@code helm --wait} would take
     * OnDelete for a finished rollout.
     */
    public static PodPlan of(LiveSet set, Snapshot snapshot) {
        List<Pod> stuck = snapshot.standingPods()
                .filter(pod -> set.observed()
                        && set.setSpec().knownStrategy()
                        && pod.ownedBy(set.uid())
                        && !pod.ready()
                        && set.setSpec().rolls(pod.ordinal())
                        && !pod.revision().equals(set.updateRevision()))
                .toList();
        return new PodPlan(
                null, List.of(), stuck.stream().map(Pod::name).toList(), bystanders(set, snapshot, stuck), null);
    }

    /**
     * The set as it has to be before the next eviction, or after the last. With no {@code rollingUpdate} in its strategy,
     * a stuck pod may come back as it was. A partition of 0 cures that, and the set has it for no longer than it takes.
     */
    public static LiveSet prepared(LiveSet set, Snapshot snapshot, List<String> stuck) {
        if (snapshot.pods().stream().anyMatch(pod -> stuck.contains(pod.name()) && !returnsUpdated(pod, set, snapshot)))
            return UpdateStrategy.withZeroPartition(set);
        return set.observed()
                        && stuck.isEmpty()
                        && snapshot.standingPods().count() >= set.setSpec().replicas()
                ? UpdateStrategy.withoutAddedPartition(set)
                : set;
    }

    /** With no {@code rollingUpdate} in the strategy, as many of the lowest ordinals as are on the current revision get that one. */
    private static boolean returnsUpdated(Pod pod, LiveSet set, Snapshot snapshot) {
        String current = set.status().path("currentRevision").asText();
        return UpdateStrategy.of(set).hasRollingUpdate()
                || !set.midRollout()
                || pod.ordinal() - set.setSpec().firstOrdinal()
                        >= snapshot.standingPods()
                                .filter(other ->
                                        !other.equals(pod) && other.revision().equals(current))
                                .count();
    }

    /** After a revert, pods that the bad revision never reached may be unready only for want of the stuck ones. */
    static List<String> bystanders(LiveSet set, Snapshot snapshot, List<Pod> stuck) {
        return snapshot.standingPods()
                .filter(pod -> !set.midRollout()
                        && !stuck.isEmpty()
                        && stuck.stream().noneMatch(other -> pod.created().isAfter(other.created())))
                .map(Pod::name)
                .toList();
    }
}
