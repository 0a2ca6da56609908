package io.steadyset.endpoints;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.ApiError;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Pod;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Gives running pods the labels that a held template adds, so that the Services, budgets and policies that came with
 * it select them at once. No label is changed or removed, so all that selected a pod goes on doing so.
 */
public final class EarlyLabels {
    private EarlyLabels() {}

    /** Also takes them back once they are no longer wanted. A pod that refuses them is left to the {@link Slices}. */
    public static void sync(Api api, LiveSet set, Snapshot snapshot, SetSpec wanted) {
        for (Pod pod :
                snapshot.standingPods().filter(each -> each.ownedBy(set.uid())).toList()) {
            ObjectNode patch = patch(pod, set.setSpec(), wanted);
            try {
                if (!patch.isEmpty()) api.patchMetadata(Kind.POD, pod, patch);
            } catch (ApiError e) {
                if (!e.refusedOnItsMerits() && !e.outdated()) throw e;
            }
        }
    }

    static ObjectNode patch(Pod pod, SetSpec live, SetSpec wanted) {
        Map<String, String> ahead = wanted.podLabels();
        ahead.keySet().removeAll(live.podLabels().keySet());
        Map<String, String> labels = pod.labels();
        Stream.of(pod.annotation(Keys.EARLY_LABELS).split(","))
                .filter(key -> !live.podLabels().containsKey(key))
                .forEach(labels::remove);
        ahead.keySet()
                .removeIf(
                        key -> labels.containsKey(key) || live.selector().keys().contains(key));
        labels.putAll(ahead);

        ObjectNode patch = Json.object();
        Json.putUnlessEmpty(patch, "labels", Json.mergePatch(pod.metadata().path("labels"), Json.tree(labels)));
        String record = String.join(",", ahead.keySet());
        if (!record.equals(pod.annotation(Keys.EARLY_LABELS)))
            patch.putObject("annotations").put(Keys.EARLY_LABELS, record.isEmpty() ? null : record);
        return patch;
    }
}
