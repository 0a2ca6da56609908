package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** How far a VolumeMigration has come with one claim. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public final class MigratedClaim {
    public String name = "";
    public State state = State.Pending;
    public long bytesCopied;
    public long bytesTotal;

    /** The claim that has the old volume now. */
    public String previous = "";

    /** What the old volume holds; null until it is measured. */
    public @Nullable Long bytesUsed;

    public @Nullable Long inodesUsed;
    public @Nullable String movedAt;

    /** From the eviction until the pod was ready. */
    public @Nullable Long secondsDown;
    /** The same, as it is expected before the stop. */
    public @Nullable Long estimatedSecondsDown;
    /** The part of that which is this claim's last copy. */
    public @Nullable Long lastCopyMillis;
    /** Until the Job that runs has done with this claim. */
    public @Nullable Long secondsLeft;

    public enum State {
        Pending,
        Checking,
        Copying,
        Stopping,
        Syncing,
        Swapping,
        Starting,
        Done,
        Failed
    }
}
