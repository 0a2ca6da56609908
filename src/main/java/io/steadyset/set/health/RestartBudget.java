package io.steadyset.set.health;

import io.steadyset.api.HealthStatus.Restarts;
import io.steadyset.model.Pod;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How often a zombie is replaced: at once, then with growing pauses, and in the end no more. */
final class RestartBudget {
    static final int LIMIT = 5;
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(10);
    /** A pod that stays ready this long has its budget back, as a container has its back-off. */
    private static final Duration RECOVERED = Duration.ofMinutes(10);

    private RestartBudget() {}

    /** The record after a zombie was seen. It names that pod's UID if the pod may be replaced. */
    static Restarts spend(@Nullable Restarts before, Pod zombie, Instant now) {
        if (before == null) return new Restarts(1, now.toString(), zombie.uid(), zombie.revision());
        boolean due = before.count() < LIMIT
                && !now.isBefore(Instant.parse(before.at()).plus(FIRST_PAUSE.multipliedBy(1L << (before.count() - 1))));
        return due && !before.uid().equals(zombie.uid())
                ? new Restarts(before.count() + 1, now.toString(), zombie.uid(), zombie.revision())
                : before;
    }

    static boolean renewed(Restarts before, Pod pod, Instant now) {
        return !pod.revision().equals(before.revision()) || pod.availableAt(now, RECOVERED);
    }
}
