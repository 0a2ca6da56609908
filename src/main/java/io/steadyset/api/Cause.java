package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** The kind of a change: the {@code reason} label of the restart counters. */
@RegisterForReflection
public enum Cause {
    VolumeSize(true, false),
    ClaimMetadata(true, false),
    ServiceName(true, false),
    PodManagementPolicy(true, false),
    Selector(true, false),
    PodMetadata(true, false),
    Resources(true, true),
    ClaimTemplates(true, true),
    Remount(false, true),
    Zombie(false, true),
    Template(false, true),
    Other(false, false);

    private final boolean spares;
    private final boolean restarts;

    Cause(boolean spares, boolean restarts) {
        this.spares = spares;
        this.restarts = restarts;
    }

    /** Whether a plain StatefulSet takes this change only by replacing the pods or being deleted. */
    public boolean spares() {
        return spares;
    }

    /** Whether such a change can restart pods here. */
    public boolean restarts() {
        return restarts;
    }
}
