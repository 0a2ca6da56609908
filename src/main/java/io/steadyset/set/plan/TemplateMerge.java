package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Merges the wanted pod template into the live one. Every difference restarts pods, so what
 * another tool added is kept: it is in the live template, but neither wanted now nor in the outline
 * of what was wanted before. An annotation that another tool overwrote keeps that value until the
 * user changes it, since that is how such tools ask for a restart.
 *
 * <p>With no outline, as at a takeover, only annotations count as someone else's.
 *
 * <p>Server-side apply would not do: it keeps a field that client-side apply once set, and creates a set that is
 * missing.
 */
public final class TemplateMerge {

    /** In an outline: the list had no usable names, so all of it was ours. */
    private static final String WHOLE = "*";

    private static final String ANNOTATIONS = "/metadata/annotations";

    /** Fields of which an object has only one. */
    private static final List<Set<String>> ONE_OF =
            List.of(Set.of("exec", "httpGet", "tcpSocket", "grpc", "sleep"), Set.of("value", "valueFrom"));

    /** Where all fields of an object make one choice, such as a volume's source. */
    private static final Pattern ONE_CHOICE =
            Pattern.compile("/spec/(volumes|resourceClaims)/\\*|.*/(valueFrom|seccompProfile|appArmorProfile)");

    private TemplateMerge() {}

    static ObjectNode merge(JsonNode outline, JsonNode wanted, JsonNode live) {
        ObjectNode merged = Json.copy(outline.isMissingNode() ? wanted : mergeValue("", outline, wanted, live));
        JsonNode before = outline.at(ANNOTATIONS);
        ObjectNode annotations = Json.copy(live.at(ANNOTATIONS));
        Json.keys(before).stream()
                .filter(key -> !key.equals(Keys.RESTARTED_AT)
                        && !wanted.at(ANNOTATIONS).has(key))
                .forEach(annotations::remove);
        wanted.at(ANNOTATIONS).forEachEntry((key, value) -> {
            boolean edited = outline.isMissingNode()
                    ? !key.equals(Keys.RESTARTED_AT)
                    : !before.path(key).asText().equals(Json.digest(value));
            if (edited || !annotations.has(key)) annotations.set(key, value);
        });
        Json.putUnlessEmpty(merged.withObject("/metadata"), "annotations", annotations);
        return merged;
    }

    /** The template's keys without its values, but for a digest of each annotation. */
    static ObjectNode outline(JsonNode template) {
        ObjectNode outline = keysOf(template);
        template.at(ANNOTATIONS)
                .forEachEntry((key, value) -> outline.withObject(ANNOTATIONS).put(key, Json.digest(value)));
        return outline;
    }

    /** The outline after a part of a change has been made in place: what that part added is ours too. */
    static JsonNode widened(JsonNode outline, JsonNode before, JsonNode after) {
        if (outline.isMissingNode()) return outline;
        ObjectNode wider = Json.copy(outline);
        JsonNode made = outline(after);
        for (String map : List.of("/metadata/labels", ANNOTATIONS)) {
            Json.keys(Json.mergePatch(before.at(map), after.at(map)))
                    .forEach(key ->
                            Json.put(wider.withObject(map), key, made.at(map).path(key)));
        }
        return wider;
    }

    private static JsonNode mergeValue(String path, JsonNode outline, JsonNode wanted, JsonNode live) {
        Map<String, JsonNode> ours = members(wanted);
        Map<String, JsonNode> theirs = members(live);
        if (outline.has(WHOLE)
                || theirs.isEmpty()
                || wanted.getNodeType() != live.getNodeType()
                || (ours.isEmpty() && !wanted.isEmpty())) return wanted;
        List<Map.Entry<String, JsonNode>> merged = new ArrayList<>();
        ours.forEach((key, value) -> merged.add(Map.entry(
                key,
                mergeValue(
                        path + "/" + (wanted.isArray() ? "*" : key),
                        outline.path(key),
                        value,
                        theirs.getOrDefault(key, MissingNode.getInstance())))));
        int position = 0;
        for (Map.Entry<String, JsonNode> member : theirs.entrySet()) {
            // The order of a list is part of the revision, so a foreign item keeps its place.
            if (!ours.containsKey(member.getKey())
                    && !outline.has(member.getKey())
                    && !excludes(path, wanted, member.getKey())) merged.add(Math.min(position, merged.size()), member);
            position++;
        }
        if (wanted.isArray()) return Json.array(merged.stream().map(Map.Entry::getValue));
        ObjectNode object = Json.object();
        merged.forEach(member -> object.set(member.getKey(), member.getValue()));
        return object;
    }

    /** Whether the wanted object has made a choice that leaves no room for this field. */
    private static boolean excludes(String path, JsonNode wanted, String field) {
        return wanted.isObject()
                && (ONE_CHOICE.matcher(path).matches()
                        || (!path.startsWith("/metadata")
                                && !path.equals("/spec/nodeSelector")
                                && ONE_OF.stream()
                                        .anyMatch(group -> group.contains(field)
                                                && group.stream().anyMatch(wanted::has))));
    }

    static ObjectNode keysOf(JsonNode node) {
        ObjectNode keys = Json.object();
        if (node.isArray() && members(node).isEmpty() && !node.isEmpty()) return keys.put(WHOLE, true);
        members(node).forEach((key, value) -> keys.set(key, keysOf(value)));
        return keys;
    }

    /** An object's fields, or a list's items by name. A list without unique names is one value. */
    static Map<String, JsonNode> members(JsonNode node) {
        Map<String, JsonNode> members = new LinkedHashMap<>();
        node.forEachEntry(members::put);
        if (!node.isArray()) return members;
        for (JsonNode item : node) {
            JsonNode key = item.has("mountPath") ? item.path("mountPath") : item.path("name");
            if (!key.isTextual() || members.put(key.asText(), item) != null) return Map.of();
        }
        return members;
    }
}
