package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.List;

/** {@code spec.health}. */
@RegisterForReflection
public record HealthOptions(String unreadyTimeout, List<String> failureLogLines, OnFailure onFailure) {
    public static final HealthOptions DEFAULT = new HealthOptions("10m", List.of(), OnFailure.Report);

    public enum OnFailure {
        @JsonEnumDefaultValue
        Report,
        Restart,
        Rollback
    }

    public HealthOptions {
        unreadyTimeout = requireNonNullElseGet(unreadyTimeout, () -> DEFAULT.unreadyTimeout);
        failureLogLines = requireNonNullElse(failureLogLines, List.of());
        onFailure = requireNonNullElse(onFailure, OnFailure.Report);
    }

    public Duration patience() {
        return Options.duration(unreadyTimeout);
    }
}
