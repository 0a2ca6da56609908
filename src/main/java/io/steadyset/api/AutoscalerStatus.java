package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A VolumeAutoscaler's status. */
@RegisterForReflection
public final class AutoscalerStatus extends Status {
    /** How many claims the autoscaler looks after. */
    public @Nullable Integer claimCount;

    public List<ClaimGrowth> growths = List.of();
}
