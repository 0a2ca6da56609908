package io.steadyset.set.health;

import io.steadyset.api.HealthStatus.LogMatch;
import io.steadyset.model.Pod;
import io.steadyset.step.Cluster;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Looks for the configured lines in the end of an unready pod's current logs. Nothing that it reads is kept. */
record LogSearch(Cluster cluster, List<String> lines) {
    private static final int LAST_LINES = 2000;
    private static final int MOST_BYTES = 1 << 20;

    /** Every running container is read, since a sidecar may be the one that prints the server's log. */
    Optional<LogMatch> in(Pod pod) {
        return pod.containerStatuses()
                .filter(container -> container.path("state").has("running"))
                .flatMap(container -> in(pod, container.path("name").asText()).stream())
                .findFirst();
    }

    /** The kubelet cuts a long answer at its end, where the newest lines are. So ask for fewer until all fit. */
    private Optional<LogMatch> in(Pod pod, String container) {
        int count = LAST_LINES;
        while (count > 0) {
            String log = cluster.log(pod, container, count, MOST_BYTES);
            Optional<String> found = lines.stream().filter(log::contains).findFirst();
            if (found.isPresent() || log.getBytes(StandardCharsets.UTF_8).length < MOST_BYTES)
                return found.map(line -> new LogMatch(pod.instance(), container, line));
            count = (int) Math.min(count / 2, log.lines().count());
        }
        return Optional.empty();
    }
}
