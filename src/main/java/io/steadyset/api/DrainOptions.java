package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code spec.drain}. */
@RegisterForReflection
public record DrainOptions(
        @Nullable Hook start, Hook check, @Nullable Hook cancel, String timeout, OnTimeout onTimeout) {
    public enum OnTimeout {
        @JsonEnumDefaultValue
        Wait,
        KeepVolumes
    }

    public DrainOptions {
        timeout = requireNonNullElse(timeout, "30m");
        onTimeout = requireNonNullElse(onTimeout, OnTimeout.Wait);
    }

    public Duration patience() {
        return Options.duration(timeout);
    }

    /** The hooks that are set, by their fields. */
    public Map<String, Hook> hooks() {
        Map<String, Hook> hooks = new LinkedHashMap<>();
        if (start != null) hooks.put("drain.start", start);
        if (check != null) hooks.put("drain.check", check);
        if (cancel != null) hooks.put("drain.cancel", cancel);
        return hooks;
    }
}
