package io.steadyset.api;

import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How the engine is to treat a set. Each kind fills in the options that it offers. */
public record Options(
        boolean paused,
        BigDecimal maxGrowthFactor,
        RestartOptions restarts,
        @Nullable DrainOptions drain,
        HealthOptions health,
        Retention retention) {
    public static final Options DEFAULT =
            new Options(false, BigDecimal.TEN, RestartOptions.DEFAULT, null, HealthOptions.DEFAULT, Retention.RETAIN);

    public Options retaining(Retention other) {
        return new Options(paused, maxGrowthFactor, restarts, drain, health, other);
    }

    /** Such as 90s or 1h30m. */
    public static Duration duration(String text) {
        return Duration.parse("PT" + text);
    }
}
