package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change of the pod template during which the operator overrides the update strategy, with OnDelete or a partition.
 *
 * @param strategy the update strategy to give back
 * @param inPlace what to do to each pod; absent while Replacing
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public record RolloutStatus(
        Phase phase,
        String startedAt,
        ObjectNode strategy,
        @Nullable Patches inPlace) implements OperationState {

    public enum Phase {
        Holding,
        Patching,
        Restoring,
        Replacing
    }

    /**
     * @param revision the one that a pod must be on to qualify
     * @param template a digest of the template that the patches lead to
     * @param metadata a merge patch for each pod's metadata
     * @param resize a strategic merge patch for each pod's resize subresource, or empty
     * @param staysHeld whether Replacing follows, because the operator has pods to replace or to protect
     */
    public record Patches(
            Cause cause,
            String revision,
            String template,
            ObjectNode metadata,
            ObjectNode resize,
            List<String> unpatched,
            boolean staysHeld) {}

    @Override
    public String title() {
        return "rollout";
    }

    @Override
    public boolean underWay() {
        return true;
    }

    /** An in-place update takes seconds. Replacing pods may take hours, and gives way to edits. */
    @Override
    public boolean committed() {
        return phase != Phase.Replacing;
    }

    public RolloutStatus in(Phase next) {
        return new RolloutStatus(next, startedAt, strategy, inPlace);
    }
}
