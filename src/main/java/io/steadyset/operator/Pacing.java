package io.steadyset.operator;

import io.steadyset.model.ApiError;
import io.steadyset.step.Report;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says when one resource is reconciled next, from how its last reconciles have ended. */
final class Pacing {
    private static final int FAILURES_TOLERATED = 3;

    /** With the pauses between them, about 20 s. */
    private static final int CONFLICTS_TOLERATED = 12;

    /** No plan has this many steps in a row, so something is undoing them. */
    private static final int STEPS_IN_A_ROW = 40;

    /** How many steps in a row may go by without a write of the status. */
    private static final int STEPS_UNREPORTED = 10;

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);

    private int failures;
    private int conflicts;
    private int steps;

    /** A server error may pass by itself, so it stalls a resource only when it repeats. */
    boolean failing() {
        return failures >= FAILURES_TOLERATED;
    }

    /** Whether this error is to be shown in the status. A conflict is cured by reading again, unless it comes every time. */
    boolean stalls(ApiError error) {
        return error.outdated() ? conflicts >= CONFLICTS_TOLERATED : error.refused() || failing();
    }

    /** Whether the last reconcile met no error. */
    boolean smooth() {
        return failures + conflicts == 0;
    }

    /** Whether the last reconcile met no error, and ended in a wait. */
    boolean waiting() {
        return smooth() && steps == 0;
    }

    boolean mayLeaveStepUnreported() {
        return steps < STEPS_UNREPORTED;
    }

    /** For an error that the status does not show. */
    Duration after(ApiError error) {
        return error.outdated()
                ? backOff(Duration.ofMillis(5), conflicts++)
                : backOff(Duration.ofMillis(500), failures++);
    }

    /**
     * Empty if only an event needs another reconcile.
     *
     * @param conflict whether the report shows a conflict that keeps coming
     */
    Optional<Duration> after(Report report, boolean conflict) {
        if (!conflict) conflicts = 0;
        // The next reconcile lifts the finalizer, and sets the timer after which an automatic change is deleted.
        if (report.outcome != null) return Optional.of(Duration.ZERO);
        failures = report.problems.isEmpty() ? 0 : failures + 1;
        steps = report.progress.hasActed() ? steps + 1 : 0;
        if (steps > STEPS_IN_A_ROW) return Optional.of(backOff(Duration.ofMillis(100), steps - STEPS_IN_A_ROW));
        // Classes, quotas and policies are not watched, so a stalled resource looks again, ever less often.
        Duration retry = report.problems.isEmpty()
                ? null
                : Collections.max(List.of(report.soonestRetry, backOff(Duration.ofMillis(250), failures)));
        return Stream.concat(Stream.ofNullable(retry), report.revisits()).min(Comparator.naturalOrder());
    }

    private static Duration backOff(Duration first, int attempts) {
        return Collections.min(List.of(first.multipliedBy(1L << Math.min(attempts, 20)), LONGEST_PAUSE));
    }
}
