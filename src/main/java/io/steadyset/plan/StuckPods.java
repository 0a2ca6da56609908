package io.steadyset.plan;

import java.util.List;

/** Unready pods on a superseded revision, which the StatefulSet controller waits for and never replaces. */
public final class StuckPods {
    private StuckPods() {}

    /** Those of a set that stays on its own update strategy, as a labelled one must for {@code helm --wait}. */
    public static PodPlan of(LiveSet set, Snapshot snapshot) {
        List<Pod> stuck = snapshot.standingPods()
                .filter(pod -> set.observed()
                        && pod.ownedBy(set.uid())
                        && !pod.ready()
                        && set.setSpec().rolls(pod.ordinal())
                        && !pod.revision().equals(set.updateRevision())
                        && returnsUpdated(pod, set, snapshot))
                .toList();
        return new PodPlan(
                null, List.of(), stuck.stream().map(Pod::name).toList(), bystanders(set, snapshot, stuck), null);
    }

    /** With no {@code rollingUpdate} in the strategy, as many of the lowest ordinals as are on the current revision get that one. */
    private static boolean returnsUpdated(Pod pod, LiveSet set, Snapshot snapshot) {
        String current = set.status().path("currentRevision").asText();
        return set.spec().path("updateStrategy").has("rollingUpdate")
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
