package io.steadyset.plan;

import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Status;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that separates the cluster from the desired state.
 *
 * @param target the StatefulSet once every accepted change is made; null when nothing may be touched
 * @param leaving ordinals that the target keeps until each is drained
 */
public record Plan(
        List<Change> changes,
        List<Problem> problems,
        @Nullable LiveSet target,
        Status.@Nullable Origin origin,
        List<ClaimPlan> claims,
        List<ServiceWrite> services,
        PodPlan pods,
        List<Integer> leaving) {

    public static Plan untouched(List<Change> changes, List<Problem> problems) {
        return new Plan(changes, problems, null, null, List.of(), List.of(), PodPlan.NONE, List.of());
    }

    /** With what an earlier plan does to other fields, and its problems, in front. */
    public Plan after(Plan earlier) {
        Stream<Change> other = earlier.changes.stream()
                .filter(done ->
                        changes.stream().noneMatch(change -> change.field().equals(done.field())));
        return new Plan(
                Stream.concat(other, changes.stream()).toList(),
                Stream.concat(earlier.problems.stream(), problems.stream())
                        .distinct()
                        .toList(),
                target,
                origin,
                claims,
                services,
                pods,
                leaving);
    }

    /** What present claims keep of a claim template that this plan changes. */
    public Optional<String> outdatedClaims() {
        return OutdatedClaims.among(claims.stream()
                        .filter(claim -> changes.stream()
                                .anyMatch(change -> change.field()
                                        .startsWith(claim.template().field())))
                        .toList())
                .map(OutdatedClaims.Finding::message);
    }

    public boolean needsApproval() {
        return changes.stream().anyMatch(change -> change.approval() != null);
    }

    public boolean has(Change.Method method) {
        return changes.stream().anyMatch(change -> change.method() == method);
    }

    /** What a restart that this plan avoids is counted under. */
    public Cause sparingCause() {
        return changes.stream()
                .filter(change -> change.restarts() == 0)
                .map(Change::cause)
                .filter(Cause::spares)
                .findFirst()
                .orElse(Cause.Other);
    }
}
