package io.steadyset.plan;

import io.steadyset.api.Change;
import io.steadyset.api.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that separates the cluster from the desired state.
 *
 * @param target the StatefulSet once every accepted change is made; null when nothing may be touched
 */
public record Plan(
        List<Change> changes,
        List<Problem> problems,
        @Nullable LiveSet target,
        Status.@Nullable Origin origin,
        List<ClaimPlan> claims,
        List<ServiceWrite> services) {

    public static Plan refused(List<Problem> problems) {
        return new Plan(List.of(), problems, null, null, List.of(), List.of());
    }

    public boolean needsApproval() {
        return changes.stream().anyMatch(change -> change.approval() != null);
    }

    public boolean has(Change.Method method) {
        return changes.stream().anyMatch(change -> change.method() == method);
    }
}
