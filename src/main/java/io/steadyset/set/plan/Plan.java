package io.steadyset.set.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that separates the cluster from the desired state.
 *
 * @param target the StatefulSet once every accepted change is made; null when nothing may be touched
 * @param from the spec that the plan starts from: the live one with the user's update strategy
 * @param leaving ordinals that the target keeps until each is drained
 */
public record Plan(
        List<Change> changes,
        List<Problem> problems,
        @Nullable LiveSet target,
        SteadySetStatus.@Nullable Origin origin,
        List<ClaimPlan> claims,
        @Nullable SetSpec from,
        PodPlan pods,
        List<Integer> leaving) {

    public static Plan untouched(List<Change> changes, List<Problem> problems) {
        return new Plan(changes, problems, null, null, List.of(), null, PodPlan.NONE, List.of());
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
                from,
                pods,
                leaving);
    }

    public Plan with(List<Problem> more) {
        List<Problem> all =
                Stream.concat(problems.stream(), more.stream()).distinct().toList();
        return new Plan(changes, all, target, origin, claims, from, pods, leaving);
    }

    public Plan withClaims(List<ClaimPlan> other) {
        return new Plan(changes, problems, target, origin, other, from, pods, leaving);
    }

    /** Leaves the live template and update strategy as they are. */
    public Plan withoutPodChanges(LiveSet live) {
        LiveSet all = requireNonNull(target);
        ObjectNode spec = Json.copy(all.spec()).set("template", live.setSpec().template());
        UpdateStrategy.of(live).putOn(spec);
        return new Plan(
                changes, problems, Planner.partly(live, all, spec), origin, claims, from, PodPlan.NONE, leaving);
    }

    /** Whether the plan changes an immutable field. */
    public boolean recreates(LiveSet live) {
        return target != null
                && !live.setSpec().immutableChangesTo(target.setSpec()).isEmpty();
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
