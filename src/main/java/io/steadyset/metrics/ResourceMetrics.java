package io.steadyset.metrics;

import io.steadyset.api.Cause;
import io.steadyset.api.GrowthCause;
import io.steadyset.api.Status;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Result;
import io.steadyset.plan.RestartCounts;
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

    /** Only a migration has it. */
    volatile @Nullable LongSupplier secondsDown;

    private final OperatorMetrics operator;

    private final String namespace;

    ResourceMetrics(OperatorMetrics operator, String namespace) {
        this.namespace = namespace;
        this.operator = operator;
    }

    public void count(RestartCounts counts) {
        if (counts.spared() != null) avoided.merge(counts.spared(), (long) counts.avoided(), Long::sum);
        counts.restarted().forEach(cause -> restarts.merge(cause, 1L, Long::sum));
        unexpected.addAndGet(counts.lost().size());
        operator.restarts.add(namespace, counts);
    }

    public void count(OperationKind operation, Result result, Duration duration) {
        operations.merge(new Outcome(operation, result), 1L, Long::sum);
        operator.timer(operation, result).record(duration);
    }

    public void phase(Status.@Nullable Phase current) {
        phase = current;
    }

    public void moved(long bytes, @Nullable Duration down) {
        operator.migratedBytes.increment((double) bytes);
        if (down != null) operator.downtime.record(down);
    }

    /** @param since null while the migration has no pod down */
    public void podDownSince(@Nullable Instant since) {
        secondsDown =
                () -> since == null ? 0 : Duration.between(since, Instant.now()).toSeconds();
    }

    public void zombies(long count) {
        zombies = count;
    }

    public void grown(GrowthCause cause) {
        operator.growths(cause).increment();
    }
}
