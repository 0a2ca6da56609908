package io.steadyset.labelled;

import io.steadyset.tables.Transcript;
import java.util.Set;

/** Runs a plain set's own reconcile for the tables. */
public final class OptedInRows {
    private OptedInRows() {}

    public static String run(Transcript transcript) {
        return new OptedInSet(transcript.given.set(), transcript.given.snapshot(), transcript, Set.of())
                        .ensureChanges()
                        .isPresent()
                ? "looks again"
                : "idle";
    }
}
