package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Pod;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.Size;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whether the containers' CPU and memory can go from one pod spec to another while they run. */
public record ResourceChanges(JsonNode from, JsonNode to) {
    private static final List<String> BOUNDS = List.of("requests", "limits");

    private record Edit(JsonNode container, String bound, String resource, JsonNode before, JsonNode after) {
        String name() {
            return container.path("name").asText();
        }
    }

    /** The containers of {@code from} with the resources of {@code to}. */
    ArrayNode resized() {
        return Json.array(from.path("containers").valueStream().map(container -> {
            ObjectNode copy = Json.copy(container);
            Json.put(copy, "resources", counterpart(container).path("resources"));
            return copy;
        }));
    }

    /** Whether a pod has the wanted resources already, no more and no less. */
    boolean areThoseOf(JsonNode pod) {
        return to.path("containers")
                .valueStream()
                .allMatch(wanted -> pod.path("containers")
                        .valueStream()
                        .anyMatch(container -> container.path("name").equals(wanted.path("name"))
                                && container.at("/resources/claims").equals(wanted.at("/resources/claims"))
                                && BOUNDS.stream()
                                        .allMatch(bound ->
                                                effective(container, bound).equals(effective(wanted, bound)))));
    }

    ObjectNode patch() {
        Map<String, ObjectNode> containers = new LinkedHashMap<>();
        edits().forEach(edit -> containers
                .computeIfAbsent(edit.name(), name -> Json.object().put("name", name))
                .withObject("/resources/" + edit.bound())
                .set(edit.resource(), edit.after()));
        ObjectNode patch = Json.object();
        if (!containers.isEmpty()) patch.putObject("spec").set("containers", Json.array(containers.values().stream()));
        return patch;
    }

    Optional<String> obstacle() {
        if (from.path("containers")
                .valueStream()
                .anyMatch(container -> !container
                        .at("/resources/claims")
                        .equals(counterpart(container).at("/resources/claims")))) {
            return Optional.of("only CPU and memory can be resized");
        }
        if (!qualityOfService(from).equals(qualityOfService(Json.copy(from).set("containers", resized()))))
            return Optional.of("the pods' QoS class would change");
        return edits().stream().flatMap(edit -> obstacle(edit).stream()).findFirst();
    }

    private Optional<String> obstacle(Edit edit) {
        if (!Set.of("cpu", "memory").contains(edit.resource()))
            return Optional.of("only CPU and memory can be resized");
        if (edit.after().isMissingNode())
            return Optional.of("a request or limit cannot be removed from a running container");
        boolean lower = edit.before().isMissingNode()
                ? edit.bound().equals("limits")
                : Size.of(edit.after()).below(Size.of(edit.before()));
        if (edit.resource().equals("memory") && lower)
            return Optional.of("memory is not taken from a running container");
        if (edit.container()
                .path("resizePolicy")
                .valueStream()
                .anyMatch(policy -> policy.path("resourceName").asText().equals(edit.resource())
                        && policy.path("restartPolicy").asText().equals("RestartContainer"))) {
            return Optional.of("the resizePolicy of " + edit.name() + " asks for a restart");
        }
        String key = edit.bound() + "." + edit.resource();
        return PodSpecs.containers(from)
                .filter(reader -> reader.path("env").findValues("resourceFieldRef").stream()
                        .anyMatch(source -> source.path("resource").asText().equals(key)
                                && source.path("containerName")
                                        .asText(reader.path("name").asText())
                                        .equals(edit.name())))
                .findFirst()
                .map(reader -> "the env of " + reader.path("name").asText() + " reads " + key);
    }

    private List<Edit> edits() {
        List<Edit> edits = new ArrayList<>();
        for (JsonNode container : from.path("containers")) {
            for (String bound : BOUNDS) {
                JsonNode before = effective(container, bound);
                JsonNode after = effective(counterpart(container), bound);
                Json.keys(before, after).stream()
                        .filter(resource -> !before.path(resource).equals(after.path(resource)))
                        .forEach(resource -> edits.add(
                                new Edit(container, bound, resource, before.path(resource), after.path(resource))));
            }
        }
        return edits;
    }

    private JsonNode counterpart(JsonNode container) {
        return to.path("containers")
                .valueStream()
                .filter(other -> other.path("name").equals(container.path("name")))
                .findFirst()
                .orElse(container);
    }

    /** A pod, unlike its template, gets a missing request from the limit. */
    static JsonNode effective(JsonNode container, String bound) {
        return Json.copy(container.at("/resources/limits"))
                .setAll(Json.copy(container.path("resources").path(bound)));
    }

    private static String qualityOfService(JsonNode pod) {
        List<String> resources = List.of("cpu", "memory");
        if (PodSpecs.containers(pod)
                .allMatch(container -> resources.stream().noneMatch(effective(container, "requests")::has)))
            return "BestEffort";
        return PodSpecs.containers(pod)
                        .allMatch(container -> resources.stream()
                                .allMatch(resource ->
                                        effective(container, "limits").has(resource)
                                                && Size.of(effective(container, "limits")
                                                                .path(resource))
                                                        .same(Size.of(effective(container, "requests")
                                                                .path(resource)))))
                ? "Guaranteed"
                : "Burstable";
    }

    /** False for a pod that someone else has resized. */
    public static boolean hasResourcesOf(Pod pod, JsonNode template) {
        return template.at("/spec/containers")
                .valueStream()
                .allMatch(wanted -> pod.spec()
                        .path("containers")
                        .valueStream()
                        .filter(container -> container.path("name").equals(wanted.path("name")))
                        .allMatch(container -> Stream.of("requests", "limits")
                                .allMatch(bound -> effective(wanted, bound)
                                        .propertyStream()
                                        .allMatch(entry -> entry.getValue()
                                                .equals(container
                                                        .path("resources")
                                                        .path(bound)
                                                        .path(entry.getKey()))))));
    }

    /** Whether the pod refused a resize, and still lacks what the template asks for. */
    public static boolean missedResize(Pod pod, JsonNode template) {
        return !pod.annotation(Keys.RESIZE_REFUSED).isEmpty() && !hasResourcesOf(pod, template);
    }
}
