package io.steadyset.health;

import io.steadyset.api.HealthStatus.LogMatch;
import io.steadyset.cluster.Api;
import io.steadyset.plan.Pod;
import java.util.List;
import java.util.Optional;

/** Looks for the configured lines in the end of an unready pod's current logs. Nothing that it reads is kept. */
record LogSearch(Api api, List<String> lines) {
    private static final int LAST_LINES = 2000;
    private static final int MOST_BYTES = 1 << 20;

    /** Every running container is read, since a sidecar may be the one that prints the server's log. */
    Optional<LogMatch> in(Pod pod) {
        return pod.containerStatuses()
                .filter(container -> container.path("state").has("running"))
                .map(container -> container.path("name").asText())
                .flatMap(container -> {
                    String log = api.log(pod, container, LAST_LINES, MOST_BYTES);
                    return lines.stream()
                            .filter(log::contains)
                            .map(line -> new LogMatch(pod.instance(), container, line));
                })
                .findFirst();
    }
}
