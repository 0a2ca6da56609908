package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;

/**
 * A StatefulSetChange's spec.
 *
 * @param storage the new size of each named claim template: a quantity, as a number or as text
 * @param patch a JSON merge patch on the StatefulSet's spec
 */
@RegisterForReflection
public record ChangeSpec(
        String statefulSetName,
        Map<String, JsonNode> storage,
        ObjectNode patch,
        boolean allowRestarts,
        boolean ownerPaused,
        boolean replaceStuckPods,
        boolean followPolicy) {
    public ChangeSpec {
        statefulSetName = requireNonNullElse(statefulSetName, "");
        storage = requireNonNullElse(storage, Map.of());
        patch = requireNonNullElseGet(patch, JsonNodeFactory.instance::objectNode);
    }
}
