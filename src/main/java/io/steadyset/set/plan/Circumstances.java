package io.steadyset.set.plan;

import io.steadyset.api.Cause;
import io.steadyset.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the planner cannot find in a snapshot.
 *
 * @param resizeDeadline how long a storage driver may take
 * @param refusals why the server would not patch the pods, for each kind of change that it refused
 * @param successor why the pods that this plan restarts could not be created again, if so
 */
public record Circumstances(
        Instant now,
        Duration resizeDeadline,
        Map<Cause, String> refusals,
        List<PodFailure> failures,
        @Nullable Problem successor) {
    public Circumstances(Instant now, Duration resizeDeadline, Map<Cause, String> refusals, List<PodFailure> failures) {
        this(now, resizeDeadline, refusals, failures, null);
    }

    public Circumstances refusing(Problem problem) {
        return new Circumstances(now, resizeDeadline, refusals, failures, problem);
    }
}
