package io.steadyset.operation;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a reconcile ends: what is going on, and when to look again if no event comes first. */
public record Step(String reason, String message, @Nullable Duration revisit) {
    public static final Step SETTLED = new Step("", "", null);

    /** A write was made; the next reconcile follows at once. */
    public static Step acted(String reason, String message) {
        return new Step(reason, message, Duration.ZERO);
    }

    /** Someone else has to act. A watch reports it; the timer is for what no watch covers. */
    public static Step waiting(String reason, String message) {
        return new Step(reason, message, Duration.ofSeconds(5));
    }

    public boolean settled() {
        return revisit == null;
    }

    public boolean hasActed() {
        return Duration.ZERO.equals(revisit);
    }
}
