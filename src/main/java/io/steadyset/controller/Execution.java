package io.steadyset.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Observer;
import io.steadyset.cluster.Step;
import io.steadyset.expansion.Expansion;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Plan;
import io.steadyset.plan.Planner;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import io.steadyset.plan.Tally;
import io.steadyset.recreation.Recreation;
import io.steadyset.retention.ClaimOwners;
import io.steadyset.retention.Witness;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Picks the next step of a plan. The order is what keeps pods running: the set becomes ours, then
 * Services exist, then claims are patched, then the set is recreated with its live pod template, and
 * only then does it get the rest.
 */
record Execution(Observer observer, StatusJournal journal, Settings settings, Consumer<Work> workflow) {

    /** @param newIntent whether the status holds something that must be written before any step */
    Step step(Snapshot snapshot, Plan plan, LiveSet target, boolean newIntent) {
        Api api = observer.api();
        LiveSet set = snapshot.set();
        Consumer<Work> perform = work -> {
            if (newIntent) journal.commit();
            workflow.accept(work);
        };
        if (set == null) {
            perform.accept(new Work(api, plan.services(), List.of(), target));
            journal.announce("Created", "Created StatefulSet " + target.name());
            return Step.acted("Creating", "creating the StatefulSet");
        }
        if (plan.has(Change.Method.TakeOver)) {
            perform.accept(new Work(api, plan.services(), List.of(), takenOver(set, target)));
            journal.announce("TakenOver", "Took over StatefulSet " + set.name());
            return Step.acted("TakingOver", "taking over the StatefulSet");
        }
        if (set.observed()
                && set.spec().path(SetSpec.RETENTION).equals(target.spec().path(SetSpec.RETENTION)))
            ClaimOwners.strip(api, snapshot, set);
        if (!plan.services().isEmpty()) {
            perform.accept(new Work(api, plan.services(), List.of(), null));
            return Step.acted("Updating", "updating Services");
        }

        Expansion.Next expansion = new Expansion(api, journal, settings.resizeDeadline()).advance(plan.claims());
        if (!expansion.patches().isEmpty()) {
            perform.accept(new Work(api, List.of(), expansion.patches(), null));
            Tally.spare(journal.status(), cause(plan));
            return expansion.step();
        }

        boolean recreates = !set.setSpec().immutableChangesTo(target.setSpec()).isEmpty();
        // The live claim template says what the claims had, so it stays until they are patched.
        if (recreates && !expansion.blocked()) {
            if (set.ownedBy(journal.resource().uid())) new Witness(api, journal.resource()).ensure();
            Optional<Step> recreating =
                    new Recreation(observer, journal).prepare(snapshot, set, target.setSpec(), cause(plan));
            if (recreating.isPresent()) return recreating.get();
        }

        LiveSet update = Planner.partly(set, target, target.setSpec().withImmutableOf(set.setSpec()));
        if (!update.equals(set)) {
            perform.accept(new Work(api, List.of(), List.of(), update));
            return Step.acted("Updating", "updating the StatefulSet");
        }
        return recreates ? Step.waiting("Recreating", "waiting to recreate the StatefulSet") : expansion.step();
    }

    /** Ownership and safety for the claims come first, in a write that changes nothing for the pods. */
    private static LiveSet takenOver(LiveSet set, LiveSet target) {
        ObjectNode spec = Json.copy(set.spec());
        Json.put(spec, SetSpec.RETENTION, target.spec().path(SetSpec.RETENTION));
        return Planner.partly(set, target, spec);
    }

    private static Cause cause(Plan plan) {
        return plan.changes().stream()
                .map(Change::cause)
                .filter(Cause::spares)
                .findFirst()
                .orElse(Cause.Other);
    }
}
