package io.steadyset.operator.metrics;

import io.steadyset.api.Activity;
import io.steadyset.api.Cause;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Move;
import io.steadyset.api.Status;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Result;
import io.steadyset.step.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The numbers of one resource. Its reconciles write them and scrapes read them. */
public final class ResourceMetrics {

    record Outcome(OperationKind operation, Result result) {}

    final Map<Cause, Long> avoided = new ConcurrentHashMap<>();
    final Map<Cause, Long> restarts = new ConcurrentHashMap<>();
    final Map<Outcome, Long> operations = new ConcurrentHashMap<>();
    final AtomicLong unexpected = new AtomicLong();
    volatile Status.@Nullable Phase phase;
    volatile long zombies;
    volatile boolean awaitsWindow;

    /** Only a migration has it. */
    volatile @Nullable LongSupplier secondsDown;

    private final OperatorMetrics operator;

    private final String namespace;

    ResourceMetrics(OperatorMetrics operator, String namespace) {
        this.namespace = namespace;
        this.operator = operator;
    }

    public void count(Tally tally, Instant now) {
        if (tally instanceof Tally.Restarts counts) count(counts);
        if (tally instanceof Tally.Grown grown) operator.growths(grown.cause()).increment();
        if (tally instanceof Tally.Ended ended) {
            operations.merge(new Outcome(ended.operation(), ended.result()), 1L, Long::sum);
            operator.timer(ended.operation(), ended.result())
                    .record(Duration.between(Instant.parse(ended.startedAt()), now));
        }
        if (tally instanceof Tally.Moved moved) {
            operator.migratedBytes.increment((double) moved.bytes());
            if (moved.down() != null) operator.downtime.record(moved.down());
        }
    }

    private void count(Tally.Restarts counts) {
        if (counts.spared() != null) avoided.merge(counts.spared(), (long) counts.avoided(), Long::sum);
        counts.restarted().forEach(cause -> restarts.merge(cause, 1L, Long::sum));
        unexpected.addAndGet(counts.lost().size());
        operator.restarts.add(namespace, counts);
    }

    /** For a status that is stored. */
    public void show(Status status) {
        phase = status.phase;
        awaitsWindow = status.condition("Ready")
                .filter(ready -> ready.reason().equals(Activity.WaitingForWindow.name()))
                .isPresent();
        if (!(status instanceof MigrationStatus migration)) return;
        Move move = migration.migration.move;
        Instant since = move == null || move.stoppedAt == null ? null : Instant.parse(move.stoppedAt);
        secondsDown = () -> since == null
                ? 0
                : Duration.between(since, operator.clock.instant()).toSeconds();
    }

    public void zombies(long count) {
        zombies = count;
    }
}
