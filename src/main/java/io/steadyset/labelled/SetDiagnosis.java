package io.steadyset.labelled;

import io.steadyset.api.HealthOptions;
import io.steadyset.api.HealthStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.set.health.PodHealth;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What this process knows of the failing pods of one plain set. The set has no status of ours, so that is told in Events and metrics. */
final class SetDiagnosis {
    /** Timeouts and logs are not watched, so a set that lacks a ready pod is looked at this often. */
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private final HealthStatus memory = new HealthStatus();
    private Set<Problem> told = Set.of();

    List<PodFailure> examine(LiveSet set, Snapshot snapshot, HealthOptions options, Step step) {
        return set.midRecreate() ? List.of() : new PodHealth(set, snapshot, options, memory, step).diagnose();
    }

    /** Each failure is told once, for as long as it lasts. */
    void tell(List<PodFailure> failures, Consumer<Problem> warn) {
        Set<Problem> found = failures.stream().map(PodFailure::problem).collect(Collectors.toSet());
        found.stream().filter(problem -> !told.contains(problem)).forEach(warn);
        told = found;
    }

    static Optional<Duration> revisit(LiveSet set, Snapshot snapshot) {
        return snapshot.pods().stream().filter(Pod::ready).count()
                                < set.setSpec().replicas()
                        || snapshot.pods().stream().anyMatch(Pod::terminating)
                ? Optional.of(INTERVAL)
                : Optional.empty();
    }
}
