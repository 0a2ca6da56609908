package io.steadyset.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.Status;
import io.steadyset.dependent.Batch;
import io.steadyset.dryrun.InPlaceCheck;
import io.steadyset.dryrun.Successors;
import io.steadyset.endpoints.Publisher;
import io.steadyset.kube.Api;
import io.steadyset.kube.Deselected;
import io.steadyset.kube.Observer;
import io.steadyset.kube.Settings;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Progress;
import io.steadyset.operation.View;
import io.steadyset.operation.expansion.Expansion;
import io.steadyset.operation.recreation.Replacement;
import io.steadyset.plan.Circumstances;
import io.steadyset.plan.ClaimPlan;
import io.steadyset.plan.Decision;
import io.steadyset.plan.Desired;
import io.steadyset.plan.InPlace;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.Plan;
import io.steadyset.plan.PodFailure;
import io.steadyset.plan.RestartCounts;
import io.steadyset.reconcile.LiveEffects;
import io.steadyset.reconcile.LiveLookups;
import io.steadyset.reconcile.Runner;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a reconcile that both kinds share: observe, plan, and run the list of operations for a goal. */
final class Engine {
    final Api api;
    final Observer observer;
    final StatusJournal journal;
    final Memory memory;
    final Settings settings;
    private final Runner runner;
    private final BiFunction<LiveSet, List<Pod>, Publisher.Result> publisher;
    private final Status status;
    private final Stored resource;

    Engine(
            Observer observer,
            StatusJournal journal,
            Memory memory,
            Settings settings,
            Consumer<Batch> workflow,
            BiFunction<LiveSet, List<Pod>, Publisher.Result> publisher) {
        this.publisher = publisher;
        this.observer = observer;
        this.api = observer.api();
        this.journal = journal;
        this.memory = memory;
        this.settings = settings;
        this.status = journal.status();
        this.resource = journal.resource();
        this.runner = new Runner(
                journal,
                new LiveEffects(api, workflow, memory.drainLine, journal::now),
                new LiveLookups(observer),
                new View.Recent(memory.failing(), resource.uid().equals(memory.markerRefused)));
    }

    /** Settled if no operation has acted or waits. */
    Progress run(Goal goal, @Nullable LiveSet set) {
        return runner.run(goal, set, journal.report.snapshot);
    }

    /** An edit, a pause and a deletion all wait until the pods have a set with its own update strategy again. */
    Optional<Progress> resume(@Nullable LiveSet set) {
        RecreationStatus recreation = status.recreation;
        if (recreation != null && recreation.committed()) {
            journal.report.set = set;
            SetSpec[] specs = Replacement.specs(set, recreation).toArray(SetSpec[]::new);
            if (status.selectorChange != null) observe(set, specs);
            Progress step = run(new Goal.Finish(), set);
            // A recreate reads only what its step needs, so the rest is reported on only once it is held up.
            if (!step.hasActed()
                    && recreation.equals(status.recreation)
                    && journal.report.snapshot == null
                    && journal.now()
                            .isAfter(Instant.parse(recreation.startedAt()).plus(Report.MOMENT))) observe(set, specs);
            return Optional.of(step);
        }
        if (status.rollout == null || !status.rollout.committed()) return Optional.empty();
        observe(set);
        return Optional.of(run(new Goal.Finish(), set));
    }

    Snapshot observe(@Nullable LiveSet set, SetSpec... others) {
        Snapshot snapshot = observer.observe(
                resource,
                set,
                Stream.concat(Stream.ofNullable(set).map(LiveSet::setSpec), Stream.of(others))
                        .toList());
        journal.report.set = set;
        journal.report.snapshot = snapshot;
        run(new Goal.Observe(), set);
        return snapshot;
    }

    /** What the API server makes of the spec. If it refuses, the set is still reported on. */
    SetSpec normalise(@Nullable LiveSet set, Supplier<ObjectNode> written) {
        try {
            return memory.specs.spec(api, resource, written.get(), set, journal.now());
        } catch (Refusal refusal) {
            status.recreation = null;
            observe(set);
            throw refusal;
        }
    }

    /** Makes the plan and shows it in the status. */
    Decision decide(Snapshot snapshot, Desired desired, List<PodFailure> failures) {
        Map<Cause, String> refusals = memory.refusals(resource);
        Circumstances circumstances = new Circumstances(journal.now(), settings.resizeDeadline(), refusals, failures);
        Decision decision = Decision.of(snapshot, desired, circumstances);
        LiveSet set = snapshot.set();
        if (set != null && (desired.change() != null || Ownership.owns(resource, set))) publish(set, snapshot);
        InPlace inPlace = decision.allowed().pods().inPlace();
        boolean paused = desired.options().paused();
        Set<Cause> known = Set.copyOf(refusals.keySet());
        if (inPlace != null && set != null && !paused) {
            refusals.putAll(InPlaceCheck.refusals(api, inPlace, set, snapshot));
            decision = Decision.of(snapshot, desired, circumstances);
        }
        Optional<Problem> refused =
                set == null || paused ? Optional.empty() : successorsRefused(set, snapshot, decision.allowed());
        if (refused.isEmpty() && inPlace != null && set != null && !known.containsAll(refusals.keySet())) {
            // A quota or a policy may have been lifted between the two checks, and would then cost every pod a restart.
            Set<Cause> still =
                    InPlaceCheck.refusals(api, inPlace, set, snapshot).keySet();
            if (refusals.keySet().removeIf(cause -> !known.contains(cause) && !still.contains(cause)))
                decision = Decision.of(snapshot, desired, circumstances);
        }
        if (refused.isPresent()) {
            Decision held = Decision.of(
                    snapshot,
                    desired,
                    new Circumstances(journal.now(), settings.resizeDeadline(), refusals, failures, refused.get()));
            // The plan goes on showing all that is asked for, under the id that may have been approved.
            decision = new Decision(decision.whole(), held.allowed(), decision.recorded(), decision.approvalRequest());
            // Nothing has begun, so once the cause has gone, the change may be made in place after all.
            refusals.clear();
        }
        status.plan = withDeselected(decision, set);
        journal.report.awaitedApproval = decision.approvalRequest();
        journal.report.claims = decision.whole().claims();
        decision.allowed().problems().forEach(journal::report);
        LiveSet target = decision.allowed().target();
        if (paused
                || target == null
                || set == null
                || set.setSpec().immutableChangesTo(target.setSpec()).isEmpty()) status.recreation = null;
        return decision;
    }

    /** They are looked up once for each plan. */
    private @Nullable PlanStatus withDeselected(Decision decision, @Nullable LiveSet set) {
        PlanStatus plan = decision.recorded();
        LiveSet target = decision.whole().target();
        if (plan == null
                || set == null
                || target == null
                || (status.plan != null && status.plan.id().equals(plan.id()))) return plan;
        List<String> objects = new Deselected(api, set).by(target.setSpec());
        Deselected.warning(objects).forEach(warning -> journal.warn("PodsDeselected", warning));
        return plan.deselecting(objects);
    }

    /** For a write that sets a rollout off. Each eviction is checked by itself. */
    private Optional<Problem> successorsRefused(LiveSet set, Snapshot snapshot, Plan plan) {
        LiveSet target = plan.target();
        if (target == null) return Optional.empty();
        boolean newTemplate = !target.setSpec().template().equals(set.setSpec().template());
        Set<String> restarting = plan.changes().stream()
                .filter(change -> newTemplate
                        || !target.setSpec().claimNames().equals(set.setSpec().claimNames())
                        || change.field().equals("updateStrategy"))
                .flatMap(change -> change.pods().stream())
                .collect(Collectors.toSet());
        List<Pod> pods = snapshot.pods().stream()
                .filter(pod -> restarting.contains(pod.name()))
                .toList();
        try {
            return new Successors(api, set)
                    .refusal(target.setSpec(), pods)
                    .or(() -> plan.pods().heldStrategy() != null
                                    && target.setSpec().onDelete()
                            ? new Successors(api, set).evictionRefused(pods)
                            : Optional.empty());
        } catch (ApiError e) {
            // A pod webhook that stays down would refuse the successors too, and must hold up nothing else.
            if (e.outdated() || !memory.failing()) throw e;
            return Optional.of(e.problem("template"));
        }
    }

    /** Keeps the pods reachable under the names and labels that they have yet to get. */
    void publish(LiveSet set, Snapshot snapshot) {
        journal.report.published = publisher.apply(set, snapshot.pods());
    }

    /** @param notYet why the set may not be recreated yet, if so */
    Progress follow(Decision decision, @Nullable LiveSet set, @Nullable Progress notYet) {
        return run(new Goal.Follow(decision, settings.resizeDeadline(), notYet), set);
    }

    /** Whether nothing of the plan is left, the StatefulSet controller's own part aside. */
    boolean isCarriedOut(Decision decision) {
        return decision.whole().changes().isEmpty()
                && Expansion.progress(decision.allowed().claims()).settled()
                && decision.whole().claims().stream().noneMatch(ClaimPlan::awaitsMigration)
                && status.selectorChange == null
                && status.leftovers == null
                && status.rollout == null;
    }

    void finish(Snapshot snapshot) {
        if (status.plan != null) status.plan = status.plan.finished();
        if (status.baseline != null) journal.count(RestartCounts.close(status.baseline, snapshot));
        status.baseline = null;
    }
}
