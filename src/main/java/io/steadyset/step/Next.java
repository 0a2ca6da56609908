package io.steadyset.step;

import io.steadyset.api.Activity;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/** How an {@link Operation} ends, and so what the rest of its {@link Sequence} may do. */
public sealed interface Next {
    @SuppressWarnings("ClassInitializationDeadlock") // Nothing else creates an Idle.
    Next IDLE = new Idle();

    /** Nothing stands in the way, and there is nothing to show. The next operation runs; within an operation, the rest of a {@link #then}. */
    record Idle() implements Next {}

    /** A write has outdated what was read. The reconcile ends, and the next one starts at once. */
    record Acted(Progress progress) implements Next {}

    /** Someone else has to act. The status shows the first wait of a sequence. */
    record Wait(Progress progress, Lock lock) implements Next {}

    /** A wait that locks nothing, and that the status shows only if there is no other. */
    record Watch(Progress progress) implements Next {}

    /** The operation cannot go on, and has reported why if the user has to know. */
    record Blocked(Lock lock) implements Next {}

    static Next acted(Activity reason, String message) {
        return new Acted(Progress.acted(reason, message));
    }

    /** No later operation runs meanwhile. */
    static Next waiting(Activity reason, String message) {
        return new Wait(Progress.waiting(reason, message), Lock.EVERYTHING);
    }

    /** As {@link #waiting}, for what no watch reports. */
    static Next polling(Activity reason, String message, long millis) {
        return new Wait(new Progress(reason, message, Duration.ofMillis(millis)), Lock.EVERYTHING);
    }

    /** Runs {@code action} for one item after another, until one is not idle. */
    static <T> Next forEach(Iterable<T> items, Function<T, Next> action) {
        for (T item : items) {
            Next next = action.apply(item);
            if (!next.idle()) return next;
        }
        return IDLE;
    }

    /** Goes on with {@code rest} if this is idle, and else ends here. */
    default Next then(Supplier<Next> rest) {
        return idle() ? rest.get() : this;
    }

    /** What a reconcile shows that has run this one operation. */
    default Progress shown() {
        if (this instanceof Acted acted) return acted.progress();
        if (this instanceof Wait wait) return wait.progress();
        return this instanceof Watch watch ? watch.progress() : Progress.SETTLED;
    }

    default boolean idle() {
        return this instanceof Idle;
    }
}
