package io.steadyset.controller;

import io.steadyset.api.Change;
import io.steadyset.api.Options;
import io.steadyset.api.Status;
import io.steadyset.health.PodHealth;
import io.steadyset.kube.Api;
import io.steadyset.kube.Normaliser;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.operation.Progress;
import io.steadyset.operation.deletion.Deletion;
import io.steadyset.operation.deletion.OrphanMarker;
import io.steadyset.operation.deletion.Owners;
import io.steadyset.operation.drain.Drain;
import io.steadyset.operation.expansion.Expansion;
import io.steadyset.operation.recreation.Recreation;
import io.steadyset.operation.recreation.Surroundings;
import io.steadyset.operation.retention.ClaimOwners;
import io.steadyset.operation.retention.Retention;
import io.steadyset.operation.selector.SelectorChange;
import io.steadyset.plan.ChangeRequest;
import io.steadyset.plan.Decision;
import io.steadyset.plan.Desired;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.Plan;
import io.steadyset.plan.PodFailure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One reconcile over a SteadySet: what an owner does besides changing the set. */
final class SteadySetReconciliation {
    private final Engine engine;
    private final Api api;
    private final StatusJournal journal;
    private final Drain drain;
    private final Status status;
    private final Stored resource;

    SteadySetReconciliation(Engine engine) {
        this.engine = engine;
        this.api = engine.api;
        this.journal = engine.journal;
        this.drain = new Drain(api, journal, engine.memory.drainLine);
        this.status = journal.status();
        this.resource = journal.resource();
    }

    Progress run() {
        LiveSet set = engine.observer.set(resource);
        Restores.review(status, resource, set);
        return engine.resume(set).orElseGet(() -> resource.terminating() ? end(set) : follow(set));
    }

    private Progress end(@Nullable LiveSet set) {
        status.recreation = null;
        Snapshot snapshot = set != null || status.lastKnown == null
                ? engine.observe(set)
                : engine.observe(null, SetSpec.last(status.lastKnown));
        return new SelectorChange(api, journal)
                .abandon(snapshot)
                .orElseGet(() -> new Deletion(api, journal, drain).advance(snapshot));
    }

    private Progress follow(@Nullable LiveSet set) {
        if (lacksMarker()) {
            if (!new OrphanMarker(api, journal).inTime())
                return Progress.acted("Deleting", "the resource is being deleted");
            engine.memory.markerRefused = status.orphanMarker == null ? resource.uid() : null;
        }
        boolean owned = set != null && Ownership.owns(resource, set);
        Optional<ChangeRequest> busy = owned
                ? Optional.empty()
                : engine.observer.changesOf(resource).stream()
                        .filter(ChangeRequest::underWay)
                        .findFirst();
        if (busy.isPresent())
            return Progress.waiting(
                    "Queued", "waiting for StatefulSetChange " + busy.get().name());
        if (set != null && set.terminating()) {
            engine.observe(set);
            return Progress.waiting(
                    "StatefulSetTerminating", "the StatefulSet is being deleted; it is created again once it has gone");
        }
        Optional<Progress> marking = new Owners(api, journal)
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
            return drain.callOff(set, snapshot).orElse(Progress.SETTLED);
        }
    }

    private Progress converge(@Nullable LiveSet set, boolean owned) {

        Desired desired = new Desired(
                resource, engine.normalise(set, () -> Normaliser.statefulSetFields(resource)), status, null);
        if (set == null
                && status.origin != null
                && status.lastKnown == null
                && !desired.options().paused()) Restores.relabelOrphans(api, resource, desired.spec());
        Snapshot snapshot = set != null || status.lastKnown == null
                ? engine.observe(set, desired.spec())
                : engine.observe(null, SetSpec.last(status.lastKnown), desired.spec());
        List<PodFailure> failures = set != null && owned ? new PodHealth(api, journal, set, snapshot).run() : List.of();
        journal.report.failures = failures;
        Decision decision = engine.decide(snapshot, desired, failures);
        Plan plan = decision.allowed();
        LiveSet target = plan.target();
        if (target == null) return Progress.SETTLED;
        if (desired.options().paused()) {
            Optional<Progress> cancelling = set == null ? Optional.empty() : drain.callOff(set, snapshot);
            if (cancelling.isPresent()) return cancelling.get();
            // The user may scale the set meanwhile, and what that means for a claim depends on the policy at that time.
            if (set != null && owned && new Retention(api, journal).noteMounts(snapshot, set, any -> true))
                return Progress.acted("Paused", "marking the claims for their retention policy");
            if (set == null || !decision.whole().changes().isEmpty())
                return new Progress(
                        "Paused", "spec.paused holds back the changes in status.plan", Duration.ofMinutes(10));
            Progress claims = Expansion.progress(plan.claims());
            return claims.settled() ? Settling.of(set, snapshot) : claims;
        }

        status.origin = plan.origin();
        Retention.note(status, (set != null ? set : target).setSpec());
        Progress step = step(engine.begin(snapshot, decision), snapshot, plan, target);
        if (set == null || step.hasActed()) return step;
        if (engine.isCarriedOut(decision) && Settling.rolledOut(set, snapshot)) engine.finish(snapshot);
        return step.settled() ? Settling.of(set, snapshot) : step;
    }

    private boolean lacksMarker() {
        return status.orphanMarker == null
                ? !resource.uid().equals(engine.memory.markerRefused)
                : engine.observer
                        .directory()
                        .startingWith(Kind.REVISION, resource.namespace(), OrphanMarker.name(resource))
                        .isEmpty();
    }

    private Progress step(Execution execution, Snapshot snapshot, Plan plan, LiveSet target) {
        LiveSet set = snapshot.set();
        Retention retention = new Retention(api, journal);
        retention.clearDrainMarks(snapshot, target.setSpec(), plan.leaving());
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
            return Progress.acted("Updating", "marking the claims for their retention policy");
        retention.voidOutdatedDrainMarks(snapshot, set.setSpec());
        Optional<Progress> deleting = journal.unlessRefused(
                SetSpec.RETENTION,
                () -> retention.afterScaling(snapshot, set.setSpec(), target.setSpec())
                        ? Optional.of(Progress.acted("ScalingDown", "deleting claims"))
                        : Optional.empty());
        if (deleting.isPresent()) return deleting.get();
        // Where claims would go with the resource, the orphan marker is not optional.
        if (set.ownedBy(resource.uid()) && new Options(resource.spec()).deletesClaims("whenDeleted"))
            new OrphanMarker(api, journal).ensure();
        // A drain can take hours, so everything else goes on beside it.
        Optional<Progress> draining =
                journal.unlessRefused("drain", () -> drain.advance(plan.leaving(), set, snapshot));
        if (draining.filter(Progress::hasActed).isPresent()) return draining.get();
        Progress step = execution.change(set, Optional.empty());
        return step.hasActed() ? step : draining.orElse(step);
    }
}
