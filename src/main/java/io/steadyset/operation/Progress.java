package io.steadyset.operation;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a reconcile ends: what is going on, and when to look again if no event comes first. */
public record Progress(
        String reason, String message, @Nullable Duration revisit) {
    public static final Progress SETTLED = new Progress("", "", null);

    /** A write was made; the next reconcile follows at once. */
    public static Progress acted(String reason, String message) {
        return new Progress(reason, message, Duration.ZERO);
    }

    /** Someone else has to act. A watch reports it; the timer is for what no watch covers. */
    public static Progress waiting(String reason, String message) {
        return new Progress(reason, message, Duration.ofSeconds(5));
    }

    /** At least a second from now. */
    public Progress revisitedAfter(Duration pause) {
        return new Progress(reason, message, Duration.ofSeconds(Math.max(1, pause.toSeconds())));
    }

    public boolean settled() {
        return revisit == null;
    }

    public boolean hasActed() {
        return Duration.ZERO.equals(revisit);
    }
}
