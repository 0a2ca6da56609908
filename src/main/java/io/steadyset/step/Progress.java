package io.steadyset.step;

import io.steadyset.api.Activity;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a reconcile ends: what is going on, and when to look again if no event comes first. */
public record Progress(
        Activity reason, String message, @Nullable Duration revisit) {
    public static final Progress SETTLED = new Progress(Activity.Settled, "", null);

    /** A write was made; the next reconcile follows at once. */
    public static Progress acted(Activity reason, String message) {
        return new Progress(reason, message, Duration.ZERO);
    }

    /** Someone else has to act. A watch reports that; the timer is for what no watch covers. */
    public static Progress waiting(Activity reason, String message) {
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
