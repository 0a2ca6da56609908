package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Options;
import io.steadyset.model.Json;
import io.steadyset.model.Pod;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.SetSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The part of a template change that running pods can take.
 *
 * @param template the live template with that part
 * @param metadata the merge patch for a pod's metadata
 * @param resize the patch for a pod's resize subresource, or empty
 * @param obstacles why a field that often can change in place cannot, by the start of its path
 */
public record InPlace(JsonNode template, ObjectNode metadata, ObjectNode resize, Map<String, String> obstacles) {
    static final String RESOURCES = ".resources";

    static InPlace none(JsonNode live) {
        return new InPlace(live, Json.object(), Json.object(), Map.of());
    }

    static InPlace between(
            JsonNode live, JsonNode wanted, List<Pod> pods, Options options, Map<Cause, String> refusals) {
        ObjectNode template = Json.copy(live);
        ObjectNode patch = Json.object();
        Map<String, String> obstacles = new HashMap<>();
        for (String map : List.of("labels", "annotations")) {
            ObjectNode values = Json.copy(live.path("metadata").path(map));
            Json.mergePatch(values, wanted.path("metadata").path(map)).forEachEntry((key, value) -> {
                String obstacle = map.equals("annotations")
                                && !options.restarts().annotatesInPlace(key)
                        ? "it is not listed in restarts.inPlaceAnnotations"
                        : reader(live, "metadata." + map + "['" + key + "']").orElse(refusals.get(Cause.PodMetadata));
                if (obstacle != null) {
                    obstacles.put("template.metadata." + map + "[" + key + "]", obstacle);
                } else {
                    Json.put(values, key, value);
                    patch.withObject("/" + map).set(key, value);
                }
            });
            Json.putUnlessEmpty(template.withObject("/metadata"), map, values);
        }

        ResourceChanges resources = new ResourceChanges(live.path("spec"), wanted.path("spec"));
        // The template may only spell out what the pods have from a LimitRange.
        if (!refusals.containsKey(Cause.PodMetadata)
                && pods.stream().allMatch(pod -> resources.areThoseOf(pod.spec()))) {
            template.withObject("/spec").set("containers", resources.resized());
            return new InPlace(template, patch, Json.object(), obstacles);
        }
        // Even a resized pod needs a patch for its revision label.
        String obstacle =
                resources.obstacle().orElse(refusals.getOrDefault(Cause.Resources, refusals.get(Cause.PodMetadata)));
        if (obstacle != null) obstacles.put(RESOURCES, obstacle);
        else template.withObject("/spec").set("containers", resources.resized());
        return new InPlace(template, patch, obstacle != null ? Json.object() : resources.patch(), obstacles);
    }

    /** The pods that are patched: others are on their way to another revision, or kept back by a partition. */
    public static boolean qualifies(Pod pod, String revision, SetSpec spec) {
        return !pod.terminating()
                && pod.revision().equals(revision)
                && pod.ordinal() - spec.firstOrdinal() >= spec.partition();
    }

    Optional<String> obstacle(String field) {
        return Optional.ofNullable(obstacles.get(isResources(field) ? RESOURCES : field));
    }

    static boolean isResources(String field) {
        return field.startsWith("template.spec.containers[") && field.contains("]" + RESOURCES);
    }

    private static Optional<String> reader(JsonNode template, String fieldPath) {
        return PodSpecs.containers(template.path("spec"))
                .filter(container ->
                        container.path("env").findValuesAsText("fieldPath").contains(fieldPath))
                .findFirst()
                .map(container -> "the env of " + container.path("name").asText() + " reads it");
    }
}
