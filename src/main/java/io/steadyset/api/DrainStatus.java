package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;

/**
 * The drain of one pod. It says how each call ended, and never what the answer held.
 *
 * @param instance the pod's UID and restart count when it was told to start; empty before that
 */
@RegisterForReflection
public record DrainStatus(Phase phase, String pod, String instance, String startedAt, String message) {
    public enum Phase {
        Starting,
        Draining,
        Cancelling
    }

    public DrainStatus in(Phase next, String text) {
        return new DrainStatus(next, pod, instance, startedAt, text);
    }
}
