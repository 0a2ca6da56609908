package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/**
 * The drain of one pod. It says how each call ended, and never what the answer held.
 *
 * @param instance the pod's UID and restart count when it was told to start; empty before that
 * @param cancel the call that undoes the start, since the spec may lose it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public record DrainStatus(
        Phase phase,
        String pod,
        String instance,
        String startedAt,
        String message,
        @Nullable Hook cancel) implements OperationState {
    public enum Phase {
        Starting,
        Draining,
        /** The set is scaled down by this pod. The set itself shows that, so this phase is never stored. */
        Stopping,
        Cancelling
    }

    public DrainStatus in(Phase next, String text) {
        return new DrainStatus(next, pod, instance, startedAt, text, cancel);
    }

    @Override
    public String title() {
        return "drain";
    }

    @Override
    public boolean underWay() {
        return true;
    }
}
