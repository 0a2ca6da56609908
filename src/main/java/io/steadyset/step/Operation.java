package io.steadyset.step;

/**
 * Resumable work. It keeps its state in the status and the cluster alone, so a new process can run it again after any write.
 * Its reads and writes happen in the order in which they are written.
 *
 * <p>An operation that throws ends the reconcile, which is tried again with a backoff. A {@link
 * io.steadyset.model.Refusal} stalls the resource at once, and so does an {@link io.steadyset.model.ApiError} that is a
 * refusal. Any other error stalls it only when it repeats.
 */
public interface Operation<T> {
    Next run(T subject, Step step);

    /** This operation is skipped if an earlier one has taken this lock, or a later one in {@link Lock}'s order. Never NOTHING. */
    default Lock lockedBy() {
        return Lock.ALL_BUT_EXPANSION;
    }
}
