package io.steadyset.operator;

import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/**
 * The versions that a reconcile has given its StatefulSet. After a recreate's delete and after its create, the next step
 * waits for a controller to write the set, so the watch can show that there is nothing to read yet.
 */
final class OwnWrites {
    /** A watch that is broken holds a recreate up for about this long. */
    static final Duration TRUSTED = Duration.ofSeconds(1);

    private final Set<String> versions = new HashSet<>();
    private Instant until = Instant.EPOCH;

    void note(Write write, Stored answer, Instant now) {
        if (write.kind() != Kind.STATEFUL_SET) return;
        boolean created = write instanceof Write.Created;
        versions.add(created ? "" : write.object().resourceVersion());
        versions.add(answer.resourceVersion());
        until = created || write instanceof Write.Absent ? now.plus(TRUSTED) : Instant.EPOCH;
    }

    boolean awaitController(Watches watches, Watches.Topic set, Instant now) {
        return now.isBefore(until) && (versions.contains(watches.version(set)) || watches.isOrphaning(set));
    }

    void clear() {
        versions.clear();
        until = Instant.EPOCH;
    }
}
