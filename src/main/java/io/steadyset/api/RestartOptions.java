package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code spec.restarts}.
 *
 * @param lastPods a label selector
 */
@RegisterForReflection
public record RestartOptions(
        Policy policy,
        List<String> inPlaceAnnotations,
        @Nullable ObjectNode lastPods) {
    public static final RestartOptions DEFAULT = new RestartOptions(Policy.IfRequired, List.of(), null);

    public enum Policy {
        IfRequired,
        @JsonEnumDefaultValue
        Manual
    }

    public RestartOptions {
        policy = requireNonNullElse(policy, Policy.IfRequired);
        inPlaceAnnotations = requireNonNullElse(inPlaceAnnotations, List.of());
    }

    /** In a listed name, {@code *} stands for any text. The annotation of a rollout restart always restarts. */
    public boolean annotatesInPlace(String key) {
        return !key.equals(Keys.RESTARTED_AT)
                && inPlaceAnnotations.stream()
                        .anyMatch(glob -> key.matches(Stream.of(glob.split("\\*", -1))
                                .map(Pattern::quote)
                                .collect(Collectors.joining(".*"))));
    }
}
