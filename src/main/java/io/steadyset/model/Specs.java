package io.steadyset.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Reason;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;

/** Reads the spec of one of our kinds. The webhook and {@code plan} see specs that no schema has checked yet. */
public final class Specs {
    /** A resource must hold its spec several times over: as applied, as saved in a recreate, and as field ownership. */
    public static final int MAX_BYTES = 128 * 1024;

    public static final int MAX_DEPTH = 64;

    private Specs() {}

    /**
     * Throws a {@link Refusal} for a value of the wrong type. A newer CRD may allow an option that this version does not know. The
     * option then counts as its enum's {@code JsonEnumDefaultValue}, which is the one that stops and deletes least.
     */
    public static <T> T read(JsonNode spec, Class<T> type) {
        try {
            return Json.MAPPER
                    .reader()
                    .with(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                    .treeToValue(spec.isObject() ? spec : Json.object(), type);
        } catch (JsonProcessingException e) {
            throw new Refusal(Problem.of(
                    Reason.InvalidSpec,
                    ("spec" + pathOf(e)).replaceFirst("^spec\\.", ""),
                    "its value is not one that this field takes",
                    "Correct the spec."));
        }
    }

    static String pathOf(JsonProcessingException error) {
        return error instanceof JsonMappingException mapping
                ? mapping.getPath().stream()
                        .map(step ->
                                step.getFieldName() != null ? "." + step.getFieldName() : "[" + step.getIndex() + "]")
                        .collect(Collectors.joining())
                : "";
    }

    public static void checkLimits(JsonNode spec) {
        if (Json.deeperThan(spec, MAX_DEPTH)) {
            throw new Refusal(Problem.of(
                    Reason.InvalidSpec,
                    "spec",
                    "it is nested more than " + MAX_DEPTH + " levels deep",
                    "Correct the spec."));
        }
        int bytes = Json.text(spec).getBytes(StandardCharsets.UTF_8).length;
        if (bytes > MAX_BYTES) {
            throw new Refusal(Problem.of(
                    Reason.InvalidSpec,
                    "spec",
                    "it has " + bytes + " bytes as JSON, and the limit is " + MAX_BYTES,
                    "Move scripts and settings to a ConfigMap."));
        }
    }
}
