package io.steadyset.set.engine;

import io.steadyset.api.Cause;
import io.steadyset.model.Stored;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What this process has learnt about one resource's set. Losing it costs a few dry runs. */
public final class SetMemory {
    final SpecCache specs = new SpecCache();

    /** The UID of the SteadySet whose orphan marker a quota or a policy has refused. */
    public @Nullable String markerRefused;

    private final Map<Cause, String> refusals = new EnumMap<>(Cause.class);
    private long generation;

    /** Why the pods cannot take this generation's changes in place. */
    Map<Cause, String> refusals(Stored resource) {
        if (generation != resource.generation()) refusals.clear();
        generation = resource.generation();
        return refusals;
    }
}
