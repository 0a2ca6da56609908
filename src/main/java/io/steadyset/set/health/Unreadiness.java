package io.steadyset.set.health;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;

/** Why a pod is not ready at this moment, in a few words, whether or not that is a failure yet. */
public final class Unreadiness {
    private Unreadiness() {}

    /** Empty for a pod that is ready or stopping. */
    public static String of(Pod pod) {
        if (pod.ready() || pod.terminating()) return "";
        JsonNode scheduled = pod.anyCondition("PodScheduled");
        if (pod.node().isEmpty())
            return scheduled.path("reason").asText("not scheduled")
                    + (scheduled.has("message")
                            ? ": " + Names.shortened(scheduled.path("message").asText(), 120)
                            : "");
        return pod.containerStatuses()
                .filter(container -> !container.path("ready").asBoolean())
                .findFirst()
                .map(container -> container.path("name").asText() + ": " + ofContainer(container))
                .orElseGet(() -> pod.anyCondition("Ready")
                        .path("message")
                        .asText(pod.status().path("reason").asText("starting")));
    }

    private static String ofContainer(JsonNode container) {
        JsonNode state = container.path("state");
        JsonNode ended = state.has("terminated") ? state.path("terminated") : container.at("/lastState/terminated");
        String now = state.has("running")
                ? "runs unready"
                : state.at("/waiting/reason").asText("stopped");
        return ended.isMissingNode()
                ? now
                : now + ", after " + ended.path("reason").asText("an end") + " with exit code "
                        + ended.path("exitCode").asInt();
    }
}
