package io.steadyset.set;

import io.steadyset.api.Cause;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Resource;
import io.steadyset.model.Snapshot;
import io.steadyset.set.dryrun.InPlaceCheck;
import io.steadyset.set.dryrun.Successors;
import io.steadyset.set.plan.Circumstances;
import io.steadyset.set.plan.Decision;
import io.steadyset.set.plan.InPlace;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.Wanted;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes the plan for a set. The operator, the webhook and {@code kubectl steadyset plan} all come here. */
public record Planning(Cluster cluster, Purpose purpose) {
    /** Who asks, and so which dry runs are worth their time or are allowed. */
    public enum Purpose {
        /** The operator. */
        ACT,
        /** The plugin. */
        FORECAST,
        /** The plugin, for a user who may only read. */
        FORECAST_READ_ONLY,
        /** The webhook, which has to answer at once. */
        REVIEW
    }

    /** The plan as if the user had approved all of it. */
    public Decision forecast(Snapshot snapshot, Wanted wanted, Circumstances circumstances) {
        return tried(snapshot, wanted, circumstances, false, given -> Decision.approved(snapshot, wanted, given));
    }

    /** The plan, and as much of it as need not wait for an approval on the resource. */
    public Decision decide(
            Snapshot snapshot, Wanted wanted, Circumstances circumstances, Resource resource, boolean failing) {
        return tried(snapshot, wanted, circumstances, failing, given -> Decision.of(snapshot, wanted, given, resource));
    }

    /**
     * Plans, tries the plan on the pods by dry runs, and plans again with what the server has refused.
     *
     * @param circumstances its {@code refusals} are brought up to date, for the caller to remember
     */
    private Decision tried(
            Snapshot snapshot,
            Wanted wanted,
            Circumstances circumstances,
            boolean failing,
            Function<Circumstances, Decision> planner) {
        Decision decision = planner.apply(circumstances);
        LiveSet set = snapshot.set();
        if (set == null
                || purpose == Purpose.REVIEW
                || (purpose == Purpose.ACT && wanted.options().paused())) return decision;

        Map<Cause, String> refusals = circumstances.refusals();
        Set<Cause> known = Set.copyOf(refusals.keySet());
        InPlace inPlace = purpose == Purpose.FORECAST_READ_ONLY
                ? null
                : decision.allowed().pods().inPlace();
        if (inPlace != null) {
            refusals.putAll(InPlaceCheck.refusals(cluster, inPlace, set, snapshot));
            decision = planner.apply(circumstances);
        }
        // A forecast may be for a set that has yet to come back, and so can own no pod.
        Optional<Problem> refused =
                set.uid().isEmpty() ? Optional.empty() : successorsRefused(set, snapshot, decision.allowed(), failing);
        if (refused.isPresent()) {
            Decision less = planner.apply(circumstances.refusing(refused.get()));
            // Nothing has begun, so once the cause has gone, the change may be made in place after all.
            refusals.clear();
            return decision.allowing(less.allowed());
        }
        if (inPlace == null || known.containsAll(refusals.keySet())) return decision;
        // A quota or a policy may have been lifted between the two checks, and would then cost every pod a restart.
        Set<Cause> still =
                InPlaceCheck.refusals(cluster, inPlace, set, snapshot).keySet();
        return refusals.keySet().removeIf(cause -> !known.contains(cause) && !still.contains(cause))
                ? planner.apply(circumstances)
                : decision;
    }

    /** The operator checks here only for a write that sets a rollout off, since it checks each eviction by itself. */
    private Optional<Problem> successorsRefused(LiveSet set, Snapshot snapshot, Plan plan, boolean failing) {
        LiveSet target = plan.target();
        if (target == null) return Optional.empty();
        boolean all = purpose != Purpose.ACT
                || !target.setSpec().template().equals(set.setSpec().template())
                || !target.setSpec().claimNames().equals(set.setSpec().claimNames());
        Set<String> restarting = plan.changes().stream()
                .filter(change -> all || change.field().equals(UpdateStrategy.FIELD))
                .flatMap(change -> change.pods().stream())
                .collect(Collectors.toSet());
        List<Pod> pods = snapshot.pods().stream()
                .filter(pod -> restarting.contains(pod.name()))
                .toList();
        Successors successors = new Successors(cluster, set);
        try {
            return successors
                    .refusal(target.setSpec(), pods)
                    .or(() ->
                            plan.pods().overridden() != null && target.setSpec().onDelete()
                                    ? successors.evictionRefused(pods)
                                    : Optional.empty());
        } catch (ApiError e) {
            // A pod webhook that stays down would refuse the successors too, and must hold up nothing else.
            if (e.outdated() || !failing) throw e;
            return Optional.of(e.problem("template"));
        }
    }
}
