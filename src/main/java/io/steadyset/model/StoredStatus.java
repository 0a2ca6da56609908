package io.steadyset.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A status as it is stored, which a newer version or another controller may have written to.
 *
 * <p>Unknown fields and other controllers' conditions are written back as they were.
 */
public record StoredStatus<S extends Status>(JsonNode json, Class<S> type) {
    public static <S extends Status> StoredStatus<S> of(Stored resource, Class<S> type) {
        return new StoredStatus<>(resource.status().isObject() ? resource.status() : Json.object(), type);
    }

    /** What this version understands. Where there is an {@link #obstacle}, that is the conditions alone. */
    public S read() {
        try {
            return parse(json);
        } catch (JsonProcessingException unknown) {
            return Json.MAPPER.convertValue(Json.copy(json).retain("observedGeneration", "conditions"), type);
        }
    }

    /** A value that this version does not know, such as a phase, says nothing about which step is safe. */
    public Optional<Problem> obstacle() {
        try {
            parse(json);
            return Optional.empty();
        } catch (JsonProcessingException e) {

            return Optional.of(Problem.of(
                    Reason.UnknownStatus,
                    "status" + Specs.pathOf(e),
                    "it holds a value that this version of the operator does not know, so nothing is changed",
                    "Run the version that wrote it until the resource is Ready."));
        }
    }

    private S parse(JsonNode json) throws JsonProcessingException {
        return Json.MAPPER.treeToValue(json, type);
    }

    /** The tree to store for {@code next}, with all that {@link #read} left out. */
    public JsonNode updatedTo(Status next) {
        JsonNode tree = Json.tree(next);
        if (obstacle().isPresent())
            tree = Json.copy(json).setAll(Json.copy(tree).retain("observedGeneration", "conditions"));
        return keepUnknown(json, Json.tree(read()), tree);
    }

    /** An unknown field goes with the object that holds it. A list's item that has not changed stays exactly as it was. */
    private static JsonNode keepUnknown(JsonNode stored, JsonNode understood, JsonNode next) {
        if (stored.equals(understood)) return next;
        if (next instanceof ObjectNode object) {
            stored.forEachEntry((key, value) -> {
                if (!understood.has(key)) object.putIfAbsent(key, value);
                else if (object.has(key)) object.set(key, keepUnknown(value, understood.get(key), object.get(key)));
            });
        } else if (next instanceof ArrayNode list && stored.size() == understood.size()) {
            Map<JsonNode, JsonNode> originals = new HashMap<>();
            for (int at = 0; at < stored.size(); at++) originals.put(understood.get(at), stored.get(at));
            for (int at = 0; at < list.size(); at++) list.set(at, originals.getOrDefault(list.get(at), list.get(at)));
        }
        return next;
    }
}
