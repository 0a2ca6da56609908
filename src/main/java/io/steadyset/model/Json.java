package io.steadyset.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Objects are held as JSON trees, so that fields of a newer Kubernetes pass through untouched. */
public final class Json {
    /** The API server stores up to 10,000 levels, and whatever it stores must be readable. */
    public static final StreamReadConstraints SERVER_LIMITS = StreamReadConstraints.builder()
            .maxNestingDepth(20_000)
            .maxNameLength(4_000_000)
            .build();

    public static final ObjectMapper MAPPER = JsonMapper.builder(
                    JsonFactory.builder().streamReadConstraints(SERVER_LIMITS).build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For text that anyone may have edited. */
    public static ObjectNode parseOrEmpty(String text) {
        try {
            return parse(text) instanceof ObjectNode object ? object : object();
        } catch (UncheckedIOException notJson) {
            return object();
        }
    }

    /** The same text for equal trees, whatever the order of their keys. */
    public static String text(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String digest(Object value) {
        return UUID.nameUUIDFromBytes(text(value).getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(24);
    }

    /** A copy of an object, or an empty one where there is none. */
    public static ObjectNode copy(@Nullable JsonNode node) {
        return node instanceof ObjectNode object ? object.deepCopy() : object();
    }

    public static Map<String, String> strings(JsonNode node) {
        Map<String, String> values = new TreeMap<>();
        node.forEachEntry((key, value) -> values.put(key, value.asText()));
        return values;
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    public static Set<String> keys(JsonNode... objects) {
        Set<String> keys = new TreeSet<>();
        for (JsonNode object : objects) object.fieldNames().forEachRemaining(keys::add);
        return keys;
    }

    /** Sets a field, or removes it for a missing or null value. */
    public static void put(ObjectNode object, String key, JsonNode value) {
        if (value.isMissingNode() || value.isNull()) object.remove(key);
        else object.set(key, value.deepCopy());
    }

    /** Sets a map or list the way the API server stores it: not at all when it is empty. */
    public static void putUnlessEmpty(ObjectNode object, String key, JsonNode container) {
        put(object, key, container.isEmpty() ? MissingNode.getInstance() : container);
    }

    /** The merge patch that turns one flat map into another. */
    public static ObjectNode mergePatch(JsonNode from, JsonNode to) {
        ObjectNode patch = object();
        keys(from, to).stream()
                .filter(key -> !from.path(key).equals(to.path(key)))
                .forEach(key -> patch.set(key, to.get(key)));
        return patch;
    }

    /** The JSON merge patch that turns one tree into another. */
    public static JsonNode deepMergePatch(JsonNode from, JsonNode to) {
        if (!from.isObject() || !to.isObject()) return to;
        ObjectNode patch = mergePatch(from, to);
        keys(patch).stream()
                .filter(to::has)
                .forEach(key -> patch.set(key, deepMergePatch(from.path(key), to.path(key))));
        return patch;
    }

    /** Applies a JSON merge patch to a copy. */
    public static JsonNode patched(JsonNode target, JsonNode patch) {
        if (!patch.isObject()) return patch.isMissingNode() ? target : patch;
        ObjectNode result = copy(target);
        patch.forEachEntry((key, value) -> put(result, key, patched(result.path(key), value)));
        return result;
    }

    public static ArrayNode array(Stream<? extends JsonNode> items) {
        return MAPPER.createArrayNode().addAll(items.toList());
    }

    public static boolean deeperThan(JsonNode node, int levels) {
        return levels < 0 || node.valueStream().anyMatch(child -> deeperThan(child, levels - 1));
    }

    /** {@link #deepMergePatch} for two objects. */
    public static ObjectNode changes(ObjectNode from, ObjectNode to) {
        return copy(deepMergePatch(from, to));
    }
}
