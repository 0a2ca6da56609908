package io.steadyset.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;

/** {@code spec.health}, with its defaults. The CRD's schema has checked the types. */
public record HealthOptions(JsonNode json) {
    public enum OnFailure {
        Report,
        Restart,
        Rollback
    }

    public Duration unreadyTimeout() {
        return Options.duration(unreadyTimeoutText());
    }

    public String unreadyTimeoutText() {
        return json.path("unreadyTimeout").asText("10m");
    }

    public List<String> failureLogLines() {
        return json.path("failureLogLines").valueStream().map(JsonNode::asText).toList();
    }

    public OnFailure onFailure() {
        return OnFailure.valueOf(json.path("onFailure").asText("Report"));
    }
}
