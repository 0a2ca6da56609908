package io.steadyset.step;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass down a list of operations. */
public final class Sequence {
    private final Step step;
    private Lock lock = Lock.NOTHING;
    private @Nullable Progress acted;
    private @Nullable Progress firstWait;
    private Progress lastWatch = Progress.SETTLED;

    public Sequence(Step step) {
        this.step = step;
    }

    /** Runs these operations after the earlier ones, except those that are locked. None runs after one has acted. */
    public <T> Sequence run(T subject, List<? extends Operation<T>> operations) {
        for (Operation<T> operation : operations) {
            if (acted == null && !lock.includes(operation.lockedBy())) note(operation.run(subject, step));
        }
        return this;
    }

    private void note(Next next) {
        if (next instanceof Next.Acted done) acted = done.progress();
        if (next instanceof Next.Watch watch) lastWatch = watch.progress();
        if (next instanceof Next.Blocked blocked) lock = Collections.max(List.of(lock, blocked.lock()));
        if (next instanceof Next.Wait wait) {
            lock = Collections.max(List.of(lock, wait.lock()));
            firstWait = requireNonNullElse(firstWait, wait.progress());
        }
    }

    /** Whether a later operation could still run. */
    public boolean goesOn() {
        return acted == null && lock != Lock.EVERYTHING;
    }

    /** Settled if no operation has acted or waits. */
    public Progress progress() {
        if (acted != null) return acted;
        return requireNonNullElse(firstWait, lock == Lock.EVERYTHING ? Progress.SETTLED : lastWatch);
    }
}
