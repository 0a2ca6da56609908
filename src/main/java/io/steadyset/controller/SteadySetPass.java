package io.steadyset.controller;

import io.steadyset.api.Change;
import io.steadyset.api.Options;
import io.steadyset.api.Status;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Normaliser;
import io.steadyset.cluster.Refusal;
import io.steadyset.cluster.Step;
import io.steadyset.expansion.Expansion;
import io.steadyset.health.Checkup;
import io.steadyset.plan.Ailment;
import io.steadyset.plan.Decision;
import io.steadyset.plan.Desired;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.OneOff;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.Plan;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import io.steadyset.plan.Stored;
import io.steadyset.recreation.Recreation;
import io.steadyset.recreation.Surroundings;
import io.steadyset.retention.ClaimOwners;
import io.steadyset.retention.Deletion;
import io.steadyset.retention.Drain;
import io.steadyset.retention.Owners;
import io.steadyset.retention.Retention;
import io.steadyset.retention.Witness;
import io.steadyset.rollout.Bridge;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass over a SteadySet: what an owner does besides changing the set. */
final class SteadySetPass {
    private final Engine engine;
    private final Api api;
    private final StatusJournal journal;
    private final Drain drain;
    private final Status status;
    private final Stored resource;

    SteadySetPass(Engine engine) {
        this.engine = engine;
        this.api = engine.api;
        this.journal = engine.journal;
        this.drain = new Drain(api, journal, engine.memory.drainLine);
        this.status = journal.status();
        this.resource = journal.resource();
    }

    Step run() {
        LiveSet set = engine.observer.set(resource);
        Restores.review(status, resource, set);
        return engine.resume(set).orElseGet(() -> resource.terminating() ? end(set) : follow(set));
    }

    private Step end(@Nullable LiveSet set) {
        status.recreation = null;
        Snapshot snapshot = set != null || status.footprint == null
                ? engine.observe(set)
                : engine.observe(null, SetSpec.last(status.footprint));
        return new Bridge(api, journal)
                .abandon(snapshot)
                .orElseGet(() -> new Deletion(api, journal, drain).advance(snapshot));
    }

    private Step follow(@Nullable LiveSet set) {
        if (lacksWitness()) {
            if (!new Witness(api, journal).inTime()) return Step.acted("Deleting", "the resource is being deleted");
            engine.memory.witnessRefused = status.witnessed == null ? resource.uid() : null;
        }
        boolean owned = set != null && Ownership.owns(resource, set);
        Optional<OneOff> busy = owned
                ? Optional.empty()
                : engine.observer.changesOf(resource).stream()
                        .filter(OneOff::underWay)
                        .findFirst();
        if (busy.isPresent())
            return Step.waiting(
                    "Queued", "waiting for StatefulSetChange " + busy.get().name());
        if (set != null && set.terminating()) {
            engine.observe(set);
            return Step.waiting(
                    "StatefulSetTerminating", "the StatefulSet is being deleted; it is created again once it has gone");
        }
        Optional<Step> marking = new Owners(api, journal)
                .mark(set, engine.memory.failing())
                .or(() -> set != null && owned ? Recreation.clearMarks(api, set) : Optional.empty());
        if (marking.isPresent()) return marking.get();
        if (set != null && owned) new Surroundings(engine.observer, journal, set).sweep();
        try {
            return converge(set, owned);
        } catch (Refusal refusal) {
            Snapshot snapshot = journal.report.snapshot;
            if (set == null || snapshot == null || journal.report.claims != null) throw refusal;
            // No plan could be made.
            journal.report(refusal.problem());
            return drain.callOff(set, snapshot).orElse(Step.SETTLED);
        }
    }

    private Step converge(@Nullable LiveSet set, boolean owned) {

        Desired desired = new Desired(
                resource, engine.normalise(set, () -> Normaliser.statefulSetFields(resource)), status, null);
        if (set == null
                && status.origin != null
                && status.footprint == null
                && !desired.options().paused()) Restores.relabelOrphans(api, resource, desired.spec());
        Snapshot snapshot = set != null || status.footprint == null
                ? engine.observe(set, desired.spec())
                : engine.observe(null, SetSpec.last(status.footprint), desired.spec());
        List<Ailment> ailments = set != null && owned ? new Checkup(api, journal, set, snapshot).run() : List.of();
        journal.report.ailments = ailments;
        Decision decision = engine.decide(snapshot, desired, ailments);
        Plan plan = decision.allowed();
        LiveSet target = plan.target();
        if (target == null) return Step.SETTLED;
        if (desired.options().paused()) {
            Optional<Step> cancelling = set == null ? Optional.empty() : drain.callOff(set, snapshot);
            if (cancelling.isPresent()) return cancelling.get();
            // The user may scale the set meanwhile, and what that means for a claim depends on the policy at that time.
            if (set != null && owned && new Retention(api, journal).noteMounts(snapshot, set, any -> true))
                return Step.acted("Paused", "marking the claims for their retention policy");
            if (set == null || !decision.whole().changes().isEmpty())
                return new Step("Paused", "spec.paused holds back the changes in status.plan", Duration.ofMinutes(10));
            Step claims = Expansion.progress(plan.claims());
            return claims.settled() ? Settling.of(set, snapshot) : claims;
        }

        status.origin = plan.origin();
        Retention.note(status, (set != null ? set : target).setSpec());
        Step step = step(engine.begin(snapshot, decision), snapshot, plan, target);
        if (set == null || step.hasActed()) return step;
        if (engine.isCarriedOut(decision) && Settling.rolledOut(set, snapshot)) engine.finish(snapshot);
        return step.settled() ? Settling.of(set, snapshot) : step;
    }

    private boolean lacksWitness() {
        return status.witnessed == null
                ? !resource.uid().equals(engine.memory.witnessRefused)
                : engine.observer
                        .directory()
                        .startingWith(Kind.REVISION, resource.namespace(), Witness.name(resource))
                        .isEmpty();
    }

    private Step step(Execution execution, Snapshot snapshot, Plan plan, LiveSet target) {
        LiveSet set = snapshot.set();
        Retention retention = new Retention(api, journal);
        retention.clearStamps(snapshot, target.setSpec(), plan.leaving());
        if (set == null) return execution.create();
        if (plan.has(Change.Method.TakeOver)) return execution.takeOver(set);
        if (set.observed()
                && set.spec().path(SetSpec.RETENTION).equals(target.spec().path(SetSpec.RETENTION)))
            ClaimOwners.strip(api, snapshot, set);
        if (retention.noteMounts(
                snapshot,
                set,
                ordinal ->
                        target.setSpec().hasOrdinal(ordinal) && !plan.leaving().contains(ordinal)))
            return Step.acted("Updating", "marking the claims for their retention policy");
        retention.voidOutdatedStamps(snapshot, set.setSpec());
        Optional<Step> deleting = journal.unlessRefused(
                SetSpec.RETENTION,
                () -> retention.afterScaling(snapshot, set.setSpec(), target.setSpec())
                        ? Optional.of(Step.acted("ScalingDown", "deleting claims"))
                        : Optional.empty());
        if (deleting.isPresent()) return deleting.get();
        // Where claims would go with the resource, the witness is not optional.
        if (set.ownedBy(resource.uid()) && new Options(resource.spec()).deletesClaims("whenDeleted"))
            new Witness(api, journal).ensure();
        // A drain can take hours, so everything else goes on beside it.
        Optional<Step> draining = journal.unlessRefused("drain", () -> drain.advance(plan.leaving(), set, snapshot));
        if (draining.filter(Step::hasActed).isPresent()) return draining.get();
        Step step = execution.change(set, Optional.empty());
        return step.hasActed() ? step : draining.orElse(step);
    }
}
