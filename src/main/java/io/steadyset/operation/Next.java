package io.steadyset.operation;

import io.steadyset.model.Problem;
import org.jspecify.annotations.Nullable;

/** How a {@link Step} ends. */
public sealed interface Next {
    /** Whatever follows goes on. */
    record Idle() implements Next {}

    /** The snapshot is outdated, so the reconcile ends, and the next one starts at once. */
    record Acted(Progress progress) implements Next {}

    /** Someone else has to act. The first wait in the list is the one that the status shows. */
    record Wait(Progress progress, Lock lock) implements Next {}

    /** The same for a wait that locks nothing, and is shown only if there is no other. */
    record Watch(Progress progress) implements Next {}

    /** The operation cannot go on. */
    record Blocked(Lock lock) implements Next {}

    /**
     * The reconcile ends with a failure.
     *
     * @param problem null for the error of the write that has just failed
     */
    record Abort(@Nullable Problem problem) implements Next {}
}
