package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import java.util.List;
import java.util.Optional;

/** Unready pods on a superseded revision, which the StatefulSet controller waits for and never replaces. */
public final class StuckPods {
    private StuckPods() {}

    /** Those of a set that stays on its own update strategy, as a labelled one must for {@code helm --wait}. */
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
     * A merge patch for the set that has to come before the next eviction, or after the last. With no {@code rollingUpdate}
     * in its strategy, a stuck pod may come back as it was. A partition of 0 cures that, and is there for no longer.
     */
    public static Optional<ObjectNode> strategyPatch(LiveSet set, Snapshot snapshot, List<String> stuck) {
        ObjectNode patch = Json.object();
        ObjectNode zero = Json.object().put("partition", 0);
        if (snapshot.pods().stream()
                .anyMatch(pod -> stuck.contains(pod.name()) && !returnsUpdated(pod, set, snapshot))) {
            patch.withObject("/metadata/annotations").put(Keys.PARTITION_ADDED, "true");
            patch.withObject("/spec/updateStrategy").set("rollingUpdate", zero);
        } else if (!set.annotation(Keys.PARTITION_ADDED).isEmpty()
                && set.observed()
                && stuck.isEmpty()
                && snapshot.standingPods().count() >= set.setSpec().replicas()) {
            patch.withObject("/metadata/annotations").putNull(Keys.PARTITION_ADDED);
            JsonNode rolling = set.spec().at("/updateStrategy/rollingUpdate");
            // Some servers add this default.
            if (rolling.equals(zero) || rolling.equals(zero.deepCopy().put("maxUnavailable", 1)))
                patch.withObject("/spec/updateStrategy").putNull("rollingUpdate");
        }
        return Optional.of(patch).filter(any -> !patch.isEmpty());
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
