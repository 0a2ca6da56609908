package io.steadyset.labelled;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.set.Observer;
import io.steadyset.set.endpoints.Slices;
import io.steadyset.step.Step;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Gives running pods labels of a held template, so that the Services, budgets and policies that came with it select them
 * at once. None is removed, and one gets another value only if a Service asks for that and the live selector allows it.
 */
public final class EarlyLabels {
    private EarlyLabels() {}

    /**
     * Also takes the labels back once they are no longer wanted. If a pod's patch is refused, the {@link Slices} keep the
     * pod in its Services.
     */
    public static void sync(Step step, LiveSet set, Snapshot snapshot, SetSpec wanted) {
        boolean relabels = !wanted.podLabels().equals(set.setSpec().podLabels());
        Slices slices =
                new Slices(set, wanted, relabels ? new Observer(step.cluster()).services(set.namespace()) : List.of());
        for (Pod pod :
                snapshot.standingPods().filter(each -> each.ownedBy(set.uid())).toList()) {
            ObjectNode patch = patch(pod, set.setSpec(), wanted, slices);
            try {
                if (!patch.isEmpty()) step.write(Write.metadata(Kind.POD, pod, patch));
            } catch (ApiError e) {
                if (!e.refusedOnItsMerits() && !e.outdated()) throw e;
            }
        }
    }

    private static ObjectNode patch(Pod pod, SetSpec live, SetSpec wanted, Slices slices) {
        ObjectNode labels = Json.copy(pod.metadata().path("labels"));
        for (String given : pod.annotation(Keys.EARLY_LABELS).split(",", -1))
            Json.put(labels, given, live.template().at("/metadata/labels").path(given));
        Map<String, String> own = Json.strings(labels);
        Set<String> askedFor = slices.services().stream()
                .filter(service -> slices.awaitsLabels(service, own))
                .flatMap(service -> Json.keys(service.spec().path("selector")).stream())
                .collect(Collectors.toSet());
        Map<String, String> ahead = wanted.podLabels();
        ahead.entrySet().removeAll(live.podLabels().entrySet());
        ahead.keySet()
                .removeIf(key ->
                        live.selector().keys().contains(key) || (own.containsKey(key) && !askedFor.contains(key)));
        ahead.forEach(labels::put);

        ObjectNode patch = Json.object();
        Json.putUnlessEmpty(patch, "labels", Json.mergePatch(pod.metadata().path("labels"), labels));
        String record = String.join(",", ahead.keySet());
        if (!record.equals(pod.annotation(Keys.EARLY_LABELS)))
            patch.putObject("annotations").put(Keys.EARLY_LABELS, record.isEmpty() ? null : record);
        return patch;
    }
}
