package io.steadyset.operator;

import io.steadyset.kube.HookCaller;
import io.steadyset.kube.HookLine;
import io.steadyset.model.Resource;
import io.steadyset.set.engine.SetMemory;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What this process knows of a resource beyond its status. Losing it costs a few dry runs, and at worst the last Events. */
public final class Memory {
    final SetMemory set = new SetMemory();
    final Pacing pacing = new Pacing();
    final Outbox outbox = new Outbox();
    final OwnWrites ownWrites = new OwnWrites();
    final HookLine hookLine;

    /** Until this process has stored a status, the status that it finds is an earlier process's. */
    boolean hasReported;

    /** Whether the stored status has an operation under way; null until it has been read. */
    @Nullable
    Boolean underWay;

    /** The resource as it is stored, while its status has a recreate that must be finished. */
    @Nullable
    Resource recreating;

    /** Since when the stored status has been behind in matters of progress alone. */
    @Nullable
    Instant behindSince;

    /** Asks for a turn of the fleet, given whether the work has begun. */
    Predicate<Boolean> turn = begun -> true;

    /** Whether the present reconcile has asked for a turn. */
    boolean askedForTurn;

    /** @param wake starts a reconcile */
    public Memory(HookCaller caller, Clock clock, Runnable wake) {
        hookLine = new HookLine(caller, clock, wake);
    }
}
