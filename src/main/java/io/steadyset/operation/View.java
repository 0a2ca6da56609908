package io.steadyset.operation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.Status;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.plan.Plan;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that an operation may know.
 *
 * @param stored the SteadySet or StatefulSetChange, as it was last read or written
 * @param resource the same, named after its set
 * @param status only to be read; a {@link Step} says how it changes
 * @param observed null where the goal needs no snapshot
 */
public record View(
        Goal goal,
        Kind kind,
        Stored stored,
        Stored resource,
        Status status,
        @Nullable LiveSet set,
        @Nullable Snapshot observed,
        Lookups cluster,
        Recent recent,
        Instant now) {
    /**
     * What this process has met in earlier reconciles.
     *
     * @param failing whether the last ones have failed too, so that an error is unlikely to pass by itself
     * @param markerRefused whether a quota or a policy has refused the orphan marker
     */
    public record Recent(boolean failing, boolean markerRefused) {}

    public Snapshot snapshot() {
        return requireNonNull(observed);
    }

    /** For an operation that runs only where the set exists. */
    public LiveSet presentSet() {
        return requireNonNull(set);
    }

    public Goal.Follow follow() {
        return (Goal.Follow) goal;
    }

    /** As much of the plan as may be carried out now. */
    public Plan plan() {
        return follow().decision().allowed();
    }

    public LiveSet target() {
        return requireNonNull(plan().target());
    }

    /** Whether the plan changes an immutable field. */
    public boolean recreates() {
        return !presentSet().setSpec().immutableChangesTo(target().setSpec()).isEmpty();
    }

    public Options options() {
        return new Options(resource.spec());
    }

    /** An owner reference to the resource. */
    public ObjectNode reference() {
        return Json.object()
                .put("apiVersion", Keys.API_VERSION)
                .put("kind", kind.title())
                .put("name", stored.name())
                .put("uid", stored.uid());
    }
}
