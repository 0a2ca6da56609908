package io.steadyset.testing;

import java.time.Duration;
import java.time.Instant;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waiting for a cluster. The limit is far beyond what anything takes: it ends a test, and measures nothing. */
public final class Wait {
    /** The same limit, for kubectl, Helm and the plugin. */
    public static final String TIMEOUT = "--timeout=" + limit().toSeconds() + "s";

    private Wait() {}

    public static Duration limit() {
        return Duration.ofSeconds(Long.getLong("patience", 360));
    }

    private static ConditionFactory patiently() {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(250))
                .atMost(limit());
    }

    public static void until(String what, java.util.concurrent.Callable<Boolean> condition) {
        patiently().alias(what).ignoreExceptions().until(condition);
    }

    public static void eventually(ThrowingRunnable assertion) {
        patiently().ignoreExceptions().untilAsserted(assertion);
    }

    /** For showing that something does not happen. */
    public static void throughout(Duration time, ThrowingRunnable assertion) {
        Instant end = Instant.now().plus(time);
        patiently().until(() -> {
            try {
                assertion.run();
            } catch (Throwable failure) {
                throw new IllegalStateException(failure);
            }
            return Instant.now().isAfter(end);
        });
    }
}
