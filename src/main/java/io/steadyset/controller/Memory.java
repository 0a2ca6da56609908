package io.steadyset.controller;

import io.steadyset.api.Cause;
import io.steadyset.plan.Stored;
import io.steadyset.retention.DrainCaller;
import io.steadyset.retention.DrainLine;
import java.util.EnumMap;
import java.util.Map;

/** What this process knows of a resource beyond its status. Losing it costs a few dry runs, no more. */
final class Memory {
    final SpecCache specs = new SpecCache();
    final DrainLine drainLine;
    int failures;
    int conflicts;
    int steps;

    private final Map<Cause, String> refusals = new EnumMap<>(Cause.class);
    private long generation;

    Memory(DrainCaller caller) {
        drainLine = new DrainLine(caller);
    }

    /** Why the pods cannot take this generation's changes in place. */
    Map<Cause, String> refusals(Stored resource) {
        if (generation != resource.generation()) refusals.clear();
        generation = resource.generation();
        return refusals;
    }
}
