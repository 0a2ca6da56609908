package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An update takes over each field that it changes. The API server judges that by the live set, so one that only repeats a
 * held value would take it from its server-side applier, who could then never remove it.
 */
public final class FieldOwners {
    private FieldOwners() {}

    /** The object's {@code managedFields}, less the operator's entry. */
    public static ArrayNode withoutOurs(Stored object) {
        return Json.array(object.metadata()
                .path("managedFields")
                .valueStream()
                .filter(entry -> !entry.path("manager").asText().equals(Keys.FIELD_MANAGER)));
    }

    /** The request's {@code managedFields}, with each field that is wanted as it was before left to its owners. */
    static JsonNode afterUpdate(Stored live, Stored sent, JsonNode before, JsonNode after) {
        Map<List<JsonNode>, JsonNode> earlier = entries(live);
        Map<List<JsonNode>, JsonNode> later = entries(sent);
        ArrayNode entries = Json.MAPPER.createArrayNode();
        Stream.concat(later.keySet().stream(), earlier.keySet().stream())
                .distinct()
                .forEach(manager -> {
                    JsonNode had = earlier.getOrDefault(manager, Outline.NONE);
                    JsonNode has = later.getOrDefault(manager, Outline.NONE);
                    ObjectNode spec = Json.copy(has.at("/fieldsV1/f:spec"));
                    for (String field : PendingChange.FIELDS) {
                        String key = "f:" + field;
                        Json.put(
                                spec,
                                key,
                                owned(
                                        field,
                                        had.at("/fieldsV1/f:spec").path(key),
                                        spec.path(key),
                                        before.path(field),
                                        after.path(field)));
                    }
                    ObjectNode fields = Json.copy(has.path("fieldsV1"));
                    Json.putUnlessEmpty(fields, "f:spec", spec);
                    if (!fields.isEmpty())
                        entries.add(Json.copy(has.isObject() ? has : had).set("fieldsV1", fields));
                });
        return entries;
    }

    private static JsonNode owned(String field, JsonNode had, JsonNode has, JsonNode before, JsonNode after) {
        if (before.equals(after)) return had;
        if (after.isMissingNode() || (had.isEmpty() && has.isEmpty())) return after.isMissingNode() ? after : has;
        Map<String, JsonNode> befores = Outline.members(field, before).orElse(Map.of());
        Map<String, JsonNode> afters = Outline.members(field, after).orElse(Map.of());
        ObjectNode fields = Json.object();
        for (String key : Json.keys(had, has)) {
            if (key.equals(".")) {
                Json.put(fields, key, (before.isMissingNode() ? has : had).path(key));
                continue;
            }
            boolean item = key.startsWith("k:");
            String member = item ? Outline.keyOf(field, Json.parseOrEmpty(key.substring(2))) : key.substring(2);
            Json.put(
                    fields,
                    key,
                    owned(
                            item ? "" : member,
                            had.path(key),
                            has.path(key),
                            befores.getOrDefault(member, Outline.NONE),
                            afters.getOrDefault(member, Outline.NONE)));
        }
        return fields.isEmpty() ? Outline.NONE : fields;
    }

    private static Map<List<JsonNode>, JsonNode> entries(Stored set) {
        Map<List<JsonNode>, JsonNode> entries = new LinkedHashMap<>();
        set.metadata()
                .path("managedFields")
                .forEach(entry -> entries.put(
                        Stream.of("manager", "operation", "subresource", "apiVersion")
                                .map(entry::path)
                                .toList(),
                        entry));
        return entries;
    }
}
