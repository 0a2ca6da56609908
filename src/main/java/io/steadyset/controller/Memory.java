package io.steadyset.controller;

import io.steadyset.api.Cause;
import io.steadyset.model.Stored;
import io.steadyset.reconcile.DrainCaller;
import io.steadyset.reconcile.DrainLine;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What this process knows of a resource beyond its status. Losing it costs a few dry runs, and at worst the last Events. */
final class Memory {
    private static final int FAILURES_TOLERATED = 3;

    /** With the pauses between them, about 20 s. */
    private static final int CONFLICTS_TOLERATED = 12;

    final SpecCache specs = new SpecCache();
    final Outbox outbox = new Outbox();
    final OwnWrites ownWrites = new OwnWrites();
    final DrainLine drainLine;
    int failures;
    int conflicts;
    int steps;

    /** Until this process has stored a status, the one that it finds is an earlier process's. */
    boolean hasReported;

    /** Whether the stored status has an operation under way; null until it has been read. */
    @Nullable
    Boolean underWay;

    /** The resource as it is stored, while its status has a recreate that must be finished. */
    @Nullable
    Stored recreating;

    /** The UID of the resource whose orphan marker a quota or a policy has refused. */
    @Nullable
    String markerRefused;

    /** Since when the stored status has been behind in matters of progress alone. */
    @Nullable
    Instant behindSince;

    private final Map<Cause, String> refusals = new EnumMap<>(Cause.class);
    private long generation;

    Memory(DrainCaller caller) {
        drainLine = new DrainLine(caller);
    }

    /** A server error may pass by itself, so it stalls a resource only when it repeats. */
    boolean failing() {
        return failures >= FAILURES_TOLERATED;
    }

    /** A conflict or a missing object is cured by reading again, unless it comes every time. */
    boolean conflicting() {
        return conflicts >= CONFLICTS_TOLERATED;
    }

    /** Why the pods cannot take this generation's changes in place. */
    Map<Cause, String> refusals(Stored resource) {
        if (generation != resource.generation()) refusals.clear();
        generation = resource.generation();
        return refusals;
    }
}
