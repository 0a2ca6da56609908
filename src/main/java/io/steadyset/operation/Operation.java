package io.steadyset.operation;

/** Resumable work. It only decides: its state is in the status and the cluster, and the same view gives the same step. */
public interface Operation {
    Step next(View view);

    /** The narrowest lock of an earlier operation that keeps this one from running. */
    default Lock heldBy() {
        return Lock.ALL_BUT_EXPANSION;
    }
}
