package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** An autoscaler's last decision about one claim. */
@RegisterForReflection
public record ClaimGrowth(String name, State state, String from, String to, GrowthCause reason, String at) {
    public enum State {
        Recommended,
        Growing,
        Grown
    }
}
