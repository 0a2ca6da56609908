package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code spec.restarts}.
 *
 * @param lastPods a label selector
 * @param leader passes only on the leader
 * @param check passes on a member that is in step with the others
 * @param handOver makes another member the leader
 */
@RegisterForReflection
public record RestartOptions(
        Policy policy,
        List<String> inPlaceAnnotations,
        @Nullable ObjectNode lastPods,
        @Nullable Hook leader,
        @Nullable Hook check,
        @Nullable Hook handOver,
        @Nullable Window window,
        boolean underOnDelete) {
    public static final RestartOptions DEFAULT =
            new RestartOptions(Policy.IfRequired, List.of(), null, null, null, null, null, false);

    public enum Policy {
        IfRequired,
        @JsonEnumDefaultValue
        Manual
    }

    /** @param schedule a cron expression for when it opens */
    public record Window(
            String schedule, String duration, @Nullable String timeZone) {}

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

    /** Whether a stop needs more than the StatefulSet controller would see to. */
    public boolean guardsStops() {
        return lastPods != null || window != null || !hooks().isEmpty();
    }

    /** The hooks that are set, by their fields. */
    public Map<String, Hook> hooks() {
        Map<String, Hook> hooks = new LinkedHashMap<>();
        if (leader != null) hooks.put("restarts.leader", leader);
        if (check != null) hooks.put("restarts.check", check);
        if (handOver != null) hooks.put("restarts.handOver", handOver);
        return hooks;
    }

    /** Why restarts wait for approval, if they do. */
    public Optional<String> approvalGate() {
        return policy == Policy.Manual ? Optional.of("restarts.policy is Manual") : Optional.empty();
    }

    public RestartOptions withoutWindow() {
        return new RestartOptions(policy, inPlaceAnnotations, lastPods, leader, check, handOver, null, underOnDelete);
    }
}
