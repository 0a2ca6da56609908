package io.steadyset.labelled;

import io.steadyset.set.Observer;
import io.steadyset.tables.Transcript;
import java.util.List;
import java.util.Set;

/** Runs a plain set's own reconcile for the tables. */
public final class OptedInRows {
    private OptedInRows() {}

    public static String run(Transcript transcript) {
        return new OptedInSet(transcript.given.set(), transcript.given.snapshot(), transcript, Set.of())
                        .ensureChanges(
                                new Observer(transcript.given)
                                        .policy(transcript.given.set())
                                        .map(policy -> policy.readSpec().options()),
                                List.of())
                        .isPresent()
                ? "looks again"
                : "idle";
    }
}
