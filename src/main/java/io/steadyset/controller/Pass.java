package io.steadyset.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Options;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RolloutStatus;
import io.steadyset.api.Status;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Journal;
import io.steadyset.cluster.Observer;
import io.steadyset.cluster.Refusal;
import io.steadyset.cluster.Step;
import io.steadyset.expansion.Expansion;
import io.steadyset.health.Checkup;
import io.steadyset.plan.Ailment;
import io.steadyset.plan.Circumstances;
import io.steadyset.plan.Decision;
import io.steadyset.plan.Desired;
import io.steadyset.plan.InPlace;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.Plan;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import io.steadyset.plan.Stored;
import io.steadyset.plan.Tally;
import io.steadyset.recreation.Recreation;
import io.steadyset.recreation.Replacement;
import io.steadyset.retention.Deletion;
import io.steadyset.retention.Drain;
import io.steadyset.retention.Retention;
import io.steadyset.rollout.Bridge;
import io.steadyset.rollout.InPlaceUpdate;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over one resource: observe, plan, record the intent in status, take one step. */
final class Pass {
    private final Observer observer;
    private final Api api;
    private final StatusJournal journal;
    private final Memory memory;
    private final Settings settings;
    private final Consumer<Work> workflow;
    private final Drain drain;
    private final Status status;
    private final Stored resource;

    Pass(Observer observer, StatusJournal journal, Memory memory, Settings settings, Consumer<Work> workflow) {
        this.observer = observer;
        this.api = observer.api();
        this.journal = journal;
        this.memory = memory;
        this.settings = settings;
        this.workflow = workflow;
        this.drain = new Drain(api, journal, memory.drainLine);
        this.status = journal.status();
        this.resource = journal.resource();
    }

    Step run() {
        LiveSet set = observer.set(resource);
        RecreationStatus recreation = status.recreation;
        // An edit, a pause and a deletion all wait until the pods have a set with its own update strategy again.
        if (recreation != null && recreation.committed()) {
            LiveSet old = recreation.saved() == null ? set : new LiveSet(recreation.saved());
            return new Recreation(observer, journal)
                    .advance(
                            recreation,
                            observe(
                                    set,
                                    old == null ? null : Replacement.spec(old, recreation),
                                    old == null ? null : old.setSpec()));
        }
        if (status.rollout != null && status.rollout.committed())
            return new InPlaceUpdate(api, journal).advance(status.rollout, observe(set));
        if (resource.terminating()) {
            status.recreation = null;
            Snapshot snapshot =
                    observe(set, set != null || status.footprint == null ? null : Retention.lastSpec(status.footprint));
            return new Bridge(api, journal)
                    .abandon(snapshot)
                    .orElseGet(() -> new Deletion(api, journal, drain).advance(snapshot));
        }
        if (set != null && set.terminating()) {
            observe(set);
            return Step.waiting(
                    "StatefulSetTerminating", "the StatefulSet is being deleted; it is created again once it has gone");
        }
        if (set != null && set.ownedBy(resource.uid()) && new Options(resource.spec()).orphans())
            return new Deletion(api, journal, drain).disown(observe(set), set);
        SetSpec wanted;
        try {
            wanted = memory.specs.spec(api, resource, set, journal.now());
        } catch (Refusal refusal) {
            status.recreation = null;
            observe(set);
            throw refusal;
        }
        return follow(observe(set, wanted), new Desired(resource, wanted, status));
    }

    private Snapshot observe(@Nullable LiveSet set, @Nullable SetSpec... others) {
        List<SetSpec> specs = Stream.concat(
                        Stream.ofNullable(set).map(LiveSet::setSpec),
                        Arrays.stream(others).flatMap(Stream::ofNullable))
                .toList();
        Snapshot snapshot = observer.observe(resource, set, specs);
        journal.report.snapshot = snapshot;
        new Bridge(api, journal).labelPods(snapshot);
        return snapshot;
    }

    private Decision decide(Snapshot snapshot, Desired desired, List<Ailment> ailments) {
        Map<Cause, String> refusals = memory.refusals(resource);
        Circumstances circumstances = new Circumstances(journal.now(), settings.resizeDeadline(), refusals, ailments);
        Decision decision = Decision.of(snapshot, desired, circumstances);
        InPlace inPlace = decision.allowed().pods().inPlace();
        if (inPlace == null || snapshot.set() == null || desired.options().paused()) return decision;
        refusals.putAll(new InPlaceUpdate(api, journal).rehearse(inPlace, snapshot.set(), snapshot));
        return Decision.of(snapshot, desired, circumstances);
    }

    private Step follow(Snapshot snapshot, Desired desired) {
        List<Object> intent = intent();
        LiveSet set = snapshot.set();
        List<Ailment> ailments = set != null && Ownership.owns(resource, set)
                ? new Checkup(api, journal, set, snapshot).run()
                : List.of();
        Decision decision = decide(snapshot, desired, ailments);
        Plan plan = decision.allowed();
        List<Change> left = decision.whole().changes();
        status.plan = decision.recorded();
        journal.report.awaitedApproval = decision.approvalRequest();
        journal.report.claims = decision.whole().claims();
        journal.report.ailments = ailments;
        plan.problems().forEach(journal::report);

        LiveSet target = plan.target();
        boolean paused = desired.options().paused();
        if (paused
                || target == null
                || set == null
                || set.setSpec().immutableChangesTo(target.setSpec()).isEmpty()) status.recreation = null;
        if (target == null) return Step.SETTLED;
        Step claims = Expansion.progress(plan.claims());
        if (paused) {
            if (set == null || !left.isEmpty())
                return new Step("Paused", "spec.paused holds back the changes in status.plan", Duration.ofMinutes(10));
            return claims.settled() ? Settling.of(set, snapshot) : claims;
        }

        if (!plan.changes().isEmpty() || status.ledger != null)
            status.ledger = Tally.open(status.ledger, snapshot, left);
        status.origin = plan.origin();
        Retention.note(status, (set != null ? set : target).setSpec());
        recordHold(plan.pods().heldStrategy(), set, target);
        boolean newIntent = !intent.equals(intent());
        if (newIntent && !plan.pods().replace().isEmpty()) journal.commit();
        Step step = new Execution(
                        observer,
                        journal,
                        settings.resizeDeadline(),
                        work -> {
                            if (newIntent) journal.commit();
                            workflow.accept(work);
                        },
                        drain,
                        snapshot,
                        plan)
                .step();
        if (set == null || step.hasActed()) return step;

        if (step.settled()) step = Settling.of(set, snapshot);
        if (left.isEmpty()
                && claims.settled()
                && status.bridge == null
                && status.rollout == null
                && Settling.rolledOut(set, snapshot)) finish(snapshot);
        return step;
    }

    /** The parts of the status that must be stored before a step is taken. */
    private List<Object> intent() {
        return Arrays.asList(
                status.plan, status.ledger, status.origin, status.rollout, status.footprint, Json.tree(status.health));
    }

    /** The record of a hold stays until the set has its strategy back, so that a hand-back can restore it. */
    private void recordHold(@Nullable ObjectNode strategy, @Nullable LiveSet set, LiveSet target) {
        RolloutStatus before = status.rollout;
        if (strategy != null) {
            status.rollout = new RolloutStatus(
                    RolloutStatus.Phase.Replacing,
                    before == null ? journal.now().toString() : before.startedAt(),
                    strategy,
                    null);
        } else if (before != null
                && (set == null
                        || set.spec()
                                .path("updateStrategy")
                                .equals(target.spec().path("updateStrategy")))) {
            status.rollout = null;
            journal.finished(Journal.Operation.REPLACEMENT, Journal.Result.SUCCESS, before.startedAt());
        }
    }

    private void finish(Snapshot snapshot) {
        if (status.plan != null) status.plan = status.plan.finished();
        if (status.ledger != null) journal.count(Tally.close(status.ledger, snapshot));
        status.ledger = null;
    }
}
