package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.model.Json;
import io.steadyset.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One place at which two trees differ.
 *
 * @param field such as {@code template.spec.containers[app].image}
 */
public record Difference(String field, JsonNode from, JsonNode to) {
    private static final int LONGEST_VALUE = 60;

    /** @param path how the trees' root is named, or the empty string for a spec */
    public static List<Difference> between(String path, JsonNode from, JsonNode to) {
        if (from.equals(to)) return List.of();
        List<Difference> found = new ArrayList<>();
        Map<String, JsonNode> before = TemplateMerge.members(from);
        Map<String, JsonNode> after = TemplateMerge.members(to);
        boolean keyed = from.isArray() || to.isArray() || path.endsWith(".labels") || path.endsWith(".annotations");
        // A list item that comes or goes is named as a whole.
        if (!path.endsWith("]") || !(from.isMissingNode() || to.isMissingNode())) {
            Stream.concat(before.keySet().stream(), after.keySet().stream())
                    .distinct()
                    .forEach(key -> found.addAll(between(
                            keyed ? path + "[" + key + "]" : path.isEmpty() ? key : path + "." + key,
                            before.getOrDefault(key, MissingNode.getInstance()),
                            after.getOrDefault(key, MissingNode.getInstance()))));
        }
        return found.isEmpty() ? List.of(new Difference(path, from, to)) : found;
    }

    Change as(Change.Method method, Cause cause) {
        return Change.of(field, method, cause).between(shown(from), shown(to));
    }

    /** Cut short, since a plan is stored in a status. */
    private static @Nullable String shown(JsonNode value) {
        if (value.isMissingNode()) return null;
        return Names.shortened(value.isValueNode() ? value.asText() : Json.text(value), LONGEST_VALUE);
    }
}
