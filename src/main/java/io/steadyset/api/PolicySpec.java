package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/**
 * A StatefulSetPolicy's spec.
 *
 * @param selector a label selector, for the labels of the sets or of their pods
 */
@RegisterForReflection
public record PolicySpec(
        ObjectNode selector,
        RestartOptions restarts,
        HealthOptions health,
        @Nullable DrainOptions drain) {
    public PolicySpec {
        selector = requireNonNullElseGet(selector, JsonNodeFactory.instance::objectNode);
        restarts = requireNonNullElse(restarts, RestartOptions.DEFAULT);
        health = requireNonNullElse(health, HealthOptions.DEFAULT);
    }

    public Options options() {
        return new Options(false, Options.DEFAULT.maxGrowthFactor(), restarts, drain, health, Retention.RETAIN);
    }
}
