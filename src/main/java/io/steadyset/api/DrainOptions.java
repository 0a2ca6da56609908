package io.steadyset.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;

/** {@code spec.drain}. The CRD's schema has checked the types. */
public record DrainOptions(JsonNode json) {
    public static final List<String> CALLS = List.of("start", "check", "cancel");

    /** One of {@link #CALLS}; a missing node where it is not configured. */
    public JsonNode call(String name) {
        return json.path(name);
    }

    public Duration timeout() {
        return Options.duration(json.path("timeout").asText("30m"));
    }

    public boolean stopsOnTimeout() {
        return json.path("onTimeout").asText().equals("KeepVolumes");
    }
}
