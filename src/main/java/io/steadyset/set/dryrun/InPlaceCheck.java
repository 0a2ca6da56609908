package io.steadyset.set.dryrun;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.set.plan.InPlace;
import io.steadyset.step.Cluster;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether running pods accept the patches of an in-place update. */
public final class InPlaceCheck {
    private InPlaceCheck() {}

    /** Dry-runs each pod's patches, and returns why a kind of change cannot be made in place after all. */
    public static Map<Cause, String> refusals(Cluster cluster, InPlace inPlace, LiveSet set, Snapshot snapshot) {
        Map<Cause, String> refusals = new EnumMap<>(Cause.class);
        List<Pod> pods = snapshot.pods().stream()
                .filter(pod -> InPlace.qualifies(pod, set.updateRevision(), set.setSpec()))
                .toList();
        // One pod's refusal may pass, and at worst costs that pod alone.
        List<String> refused = pods.stream()
                .flatMap(pod -> resize(cluster, pod, inPlace.resize()).stream())
                .toList();
        if (!pods.isEmpty() && refused.size() == pods.size()) refusals.put(Cause.Resources, refused.get(0));
        // Each dry run is counted alone.
        else if (!inPlace.resize().isEmpty())
            new Successors(cluster, set)
                    .shortage(inPlace.template(), pods)
                    .ifPresent(problem -> refusals.put(Cause.Resources, "a ResourceQuota has no room for all pods"));
        if (!pods.isEmpty()
                && !inPlace.metadata().isEmpty()
                && new Successors(cluster, set).injectsFor(inPlace.metadata(), pods.get(0)))
            refusals.put(Cause.PodMetadata, "an admission webhook changes new pods for it");
        for (Pod pod : pods) {
            try {
                cluster.dryRun(Write.metadata(Kind.POD, pod, inPlace.metadata()));
            } catch (ApiError e) {
                if (!e.refusedOnItsMerits()) throw e;
                refusals.putIfAbsent(Cause.PodMetadata, e.brief());
            }
        }
        return refusals;
    }

    private static Optional<String> resize(Cluster cluster, Pod pod, ObjectNode patch) {
        try {
            if (!patch.isEmpty()) cluster.dryRun(new Write.Resized(pod, patch));
            return Optional.empty();
        } catch (ApiError e) {
            if (e.noSuchPath()) return Optional.of("this cluster cannot resize pods");
            // A missing role is to be reported, and is no reason to restart a pod.
            if (e.refusedOnItsMerits()) return Optional.of(e.brief());
            throw e;
        }
    }
}
