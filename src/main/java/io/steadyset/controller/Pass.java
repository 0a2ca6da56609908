package io.steadyset.controller;

import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.Ledger;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.Status;
import io.steadyset.cluster.Observer;
import io.steadyset.cluster.Refusal;
import io.steadyset.cluster.Step;
import io.steadyset.expansion.Expansion;
import io.steadyset.health.FailedCreates;
import io.steadyset.plan.Desired;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Plan;
import io.steadyset.plan.PlanRecord;
import io.steadyset.plan.Planner;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import io.steadyset.plan.Stored;
import io.steadyset.plan.Tally;
import io.steadyset.recreation.Recreation;
import io.steadyset.retention.Deletion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pass over one resource: observe, plan, record the intent in status, take one step. */
final class Pass {
    private final Observer observer;
    private final StatusJournal journal;
    private final SpecCache specs;
    private final Execution execution;
    private final Status status;
    private final Stored resource;

    Pass(Observer observer, StatusJournal journal, SpecCache specs, Execution execution) {
        this.observer = observer;
        this.journal = journal;
        this.specs = specs;
        this.execution = execution;
        this.status = journal.status();
        this.resource = journal.resource();
    }

    Step run() {
        LiveSet set = observer.set(resource);
        RecreationStatus recreation = status.recreation;
        // An edit, a pause and a deletion all wait until the pods have a set again.
        if (recreation != null && recreation.committed()) {
            LiveSet known = set != null || recreation.saved() == null ? set : new LiveSet(recreation.saved());
            return new Recreation(observer, journal).advance(recreation, observe(set, known, null));
        }
        if (resource.terminating()) {
            status.recreation = null;
            return new Deletion(observer.api(), journal).advance(observe(set, set, null));
        }
        if (set != null && set.terminating()) {
            observe(set, set, null);
            return Step.waiting(
                    "StatefulSetTerminating", "the StatefulSet is being deleted; it is created again once it has gone");
        }
        SetSpec wanted;
        try {
            wanted = specs.spec(observer.api(), resource, set, journal.now());
        } catch (Refusal refusal) {
            status.recreation = null;
            observe(set, set, null);
            throw refusal;
        }
        return follow(observe(set, set, wanted), new Desired(resource, wanted, status));
    }

    private Snapshot observe(@Nullable LiveSet set, @Nullable LiveSet known, @Nullable SetSpec wanted) {
        List<SetSpec> relevant = new ArrayList<>();
        if (known != null) relevant.add(known.setSpec());
        if (wanted != null) relevant.add(wanted);
        Snapshot snapshot = observer.observe(resource, set, relevant);
        journal.report.snapshot = snapshot;
        return snapshot;
    }

    private Step follow(Snapshot snapshot, Desired desired) {
        Plan whole = Planner.plan(snapshot, desired, true);
        PlanStatus recorded = PlanRecord.next(status.plan, whole.changes(), resource);
        boolean newIntent = !Objects.equals(recorded, status.plan);
        status.plan = recorded;
        Plan plan = whole;
        if (recorded != null && whole.needsApproval() && !PlanRecord.approved(recorded, resource)) {
            journal.report.awaitedApproval = approvalRequest(whole, recorded);
            plan = Planner.plan(snapshot, desired, false);
        }
        plan.problems().forEach(journal::report);
        journal.report.claims = whole.claims();

        LiveSet target = plan.target();
        LiveSet set = snapshot.set();
        boolean paused = desired.options().paused();
        if (paused
                || target == null
                || set == null
                || set.setSpec().immutableChangesTo(target.setSpec()).isEmpty()) status.recreation = null;
        if (target == null) return Step.SETTLED;
        if (paused) {
            if (set == null || !whole.changes().isEmpty())
                return new Step("Paused", "spec.paused holds back the changes in status.plan", Duration.ofMinutes(10));
            Step claims = Expansion.progress(plan.claims());
            return claims.settled() ? Settling.of(set, snapshot) : claims;
        }

        Ledger ledger = plan.changes().isEmpty() && status.ledger == null
                ? null
                : Tally.open(status.ledger, snapshot, plan.changes());
        newIntent |= !Objects.equals(ledger, status.ledger) || plan.origin() != status.origin;
        status.ledger = ledger;
        status.origin = plan.origin();

        Step step = execution.step(snapshot, plan, target, newIntent);
        if (step.settled() && set != null) step = Settling.of(set, snapshot);
        if (set != null && !step.hasActed())
            step = new FailedCreates(observer.api(), journal)
                    .check(set, snapshot)
                    .orElse(step);
        if (set != null
                && whole.changes().isEmpty()
                && !step.hasActed()
                && Expansion.progress(plan.claims()).settled()
                && Settling.rolledOut(set, snapshot)) finish(snapshot);
        return step;
    }

    private void finish(Snapshot snapshot) {
        if (status.plan != null) status.plan = status.plan.finished();
        if (status.ledger != null) journal.count(Tally.close(status.ledger, snapshot));
        status.ledger = null;
    }

    private String approvalRequest(Plan plan, PlanStatus recorded) {
        List<Change> gated = plan.changes().stream()
                .filter(change -> change.approval() != null)
                .toList();
        return Report.list(gated.stream().map(Change::field).toList()) + ": "
                + gated.get(0).approval() + ". To go ahead: kubectl annotate steadyset " + resource.name() + " -n "
                + resource.namespace() + " --overwrite " + Keys.APPROVE + "=" + recorded.id();
    }
}
