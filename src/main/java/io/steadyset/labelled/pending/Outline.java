package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Which fields of a StatefulSet's spec a writer names. An outline has the spec's shape: an object for each map and for
 * each list whose items Kubernetes merges by key, and {@code true} for a value that is replaced as a whole.
 */
final class Outline {
    static final JsonNode NONE = MissingNode.getInstance();
    static final JsonNode WHOLE = BooleanNode.TRUE;

    private static final List<String> NAME = List.of("name");
    private static final Map<String, List<String>> MERGE_KEYS = Map.ofEntries(
            Map.entry("containers", NAME),
            Map.entry("initContainers", NAME),
            Map.entry("env", NAME),
            Map.entry("volumes", NAME),
            Map.entry("imagePullSecrets", NAME),
            Map.entry("resourceClaims", NAME),
            Map.entry("schedulingGates", NAME),
            Map.entry("volumeMounts", List.of("mountPath")),
            Map.entry("volumeDevices", List.of("devicePath")),
            Map.entry("hostAliases", List.of("ip")),
            Map.entry("ports", List.of("containerPort", "protocol")),
            Map.entry("topologySpreadConstraints", List.of("topologyKey", "whenUnsatisfiable")),
            // Only a JSON patch edits one of these. Every other request replaces the list.
            Map.entry(SetSpec.CLAIM_TEMPLATES, List.of("metadata/name")));

    private Outline() {}

    /** An object's fields, or a list's items by their merge key. Empty for a value that has no such parts. */
    static Optional<Map<String, JsonNode>> members(String field, JsonNode node) {
        Map<String, JsonNode> members = new LinkedHashMap<>();
        node.forEachEntry(members::put);
        if (node.isObject() || node.isMissingNode()) return Optional.of(members);
        if (!node.isArray() || !MERGE_KEYS.containsKey(field)) return Optional.empty();
        for (JsonNode item : node) {
            if (members.put(keyOf(field, item), item) != null) return Optional.empty();
        }
        return Optional.of(members);
    }

    static String keyOf(String list, JsonNode item) {
        return MERGE_KEYS.getOrDefault(list, NAME).stream()
                .map(key -> item.at("/" + key).asText(key.equals("protocol") ? "TCP" : ""))
                .collect(Collectors.joining("/"));
    }

    /** All that a manifest says. */
    static JsonNode of(String field, JsonNode value) {
        if (value.isMissingNode() || value.isNull()) return NONE;
        Optional<Map<String, JsonNode>> members = members(field, value);
        if (members.isEmpty() || field.equals(SetSpec.CLAIM_TEMPLATES)) return WHOLE;
        ObjectNode outline = Json.object();
        members.get().forEach((key, member) -> Json.put(outline, key, of(value.isArray() ? "" : key, member)));
        return outline;
    }

    /** What the chosen entries of an object's {@code managedFields} own. */
    static JsonNode owned(Stored object, Predicate<JsonNode> chosen) {
        return object.metadata()
                .path("managedFields")
                .valueStream()
                .filter(chosen)
                .map(entry -> ofFields("", entry.at("/fieldsV1/f:spec")))
                .reduce(NONE, Outline::union);
    }

    private static JsonNode ofFields(String field, JsonNode fields) {
        if (fields.isMissingNode()) return NONE;
        // An empty set of fields is a scalar, an atomic value, or an empty map, as in "resources: {}".
        if (fields.isEmpty()) return isAtomic(field) ? WHOLE : Json.object();
        ObjectNode outline = Json.object();
        fields.forEachEntry((key, below) -> {
            if (key.startsWith("f:")) outline.set(key.substring(2), ofFields(key.substring(2), below));
            if (key.startsWith("k:"))
                outline.set(keyOf(field, Json.parseOrEmpty(key.substring(2))), ofFields("", below));
        });
        return outline;
    }

    private static boolean isAtomic(String field) {
        return field.endsWith("Ref")
                || Set.of(
                                "selector",
                                "nodeSelector",
                                "requiredDuringSchedulingIgnoredDuringExecution",
                                SetSpec.CLAIM_TEMPLATES)
                        .contains(field);
    }

    static JsonNode union(JsonNode one, JsonNode other) {
        if (one.isMissingNode() || other.isBoolean()) return other;
        if (other.isMissingNode() || one.isBoolean()) return one;
        ObjectNode both = Json.object();
        Json.keys(one, other).forEach(key -> both.set(key, union(one.path(key), other.path(key))));
        return both;
    }

    /** The part of an outline that a value has, field by field, less those whose name and value {@code omitted} accepts. */
    static JsonNode within(String field, JsonNode outline, JsonNode value, BiPredicate<String, JsonNode> omitted) {
        if (outline.isMissingNode() || value.isMissingNode() || omitted.test(field, value)) return NONE;
        Optional<Map<String, JsonNode>> members = members(field, value);
        if (members.isEmpty() || field.equals(SetSpec.CLAIM_TEMPLATES)) return WHOLE;
        ObjectNode part = Json.object();
        members.get()
                .forEach((key, member) -> Json.put(
                        part,
                        key,
                        within(
                                value.isArray() ? "" : key,
                                outline.isBoolean() ? WHOLE : outline.path(key),
                                member,
                                omitted)));
        return part;
    }

    /** Whether a value that the outline names is another after than before. */
    static boolean coversChange(String field, JsonNode outline, JsonNode before, JsonNode after) {
        if (outline.isMissingNode() || before.equals(after)) return false;
        Map<String, JsonNode> afters = members(field, after).orElse(null);
        if (outline.isBoolean() || afters == null) return true;
        Map<String, JsonNode> befores = members(field, before).orElse(Map.of());
        return afters.entrySet().stream()
                .anyMatch(member -> coversChange(
                        after.isArray() ? "" : member.getKey(),
                        outline.path(member.getKey()),
                        befores.getOrDefault(member.getKey(), NONE),
                        member.getValue()));
    }
}
