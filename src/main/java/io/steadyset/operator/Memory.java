package io.steadyset.operator;

import io.steadyset.kube.HookCaller;
import io.steadyset.kube.HookLine;
import io.steadyset.model.Resource;
import io.steadyset.set.engine.SetMemory;
import java.time.Instant;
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

    public Memory(HookCaller caller) {
        hookLine = new HookLine(caller);
    }
}
