package io.steadyset.benchmark;

import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Reads the metrics as Prometheus would. A failure ends that load and flatters the figures, so it fails the run. */
final class Scrapes implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> repeating;

    Scrapes(Duration period, OperatorProcess operator) {
        repeating = timer.scheduleAtFixedRate(
                () -> once(operator), period.toSeconds(), period.toSeconds(), TimeUnit.SECONDS);
    }

    static void once(OperatorProcess operator) {
        operator.get("/q/metrics").then().statusCode(200).extract().asByteArray();
    }

    @Override
    public void close() {
        boolean failed = repeating.isDone();
        timer.shutdownNow();
        if (failed) Programs.unchecked(repeating::get);
    }
}
