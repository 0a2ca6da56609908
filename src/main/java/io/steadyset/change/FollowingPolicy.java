package io.steadyset.change;

import io.steadyset.api.Activity;
import io.steadyset.api.ChangeStatus;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.PodBaseline;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Settling;
import io.steadyset.set.engine.Engine;
import io.steadyset.set.engine.SetOperation;
import io.steadyset.set.health.PodHealth;
import io.steadyset.set.plan.HeldRollout;
import io.steadyset.set.plan.InPlace;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.set.rollout.HeldPatches;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Operation;
import io.steadyset.step.Progress;
import io.steadyset.step.Step;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole life of a StatefulSetChange with {@code followPolicy}. It does for a set under a policy what the held StatefulSet
 * controller cannot, through any further edits, and ends when the pods are as the set asks. It takes no place in the set's line,
 * since the change that is first there may be waiting for this very rollout.
 */
public record FollowingPolicy(ChangeRun run, boolean hasPolicy) {

    /** Whether such a change has anything to do or to report. */
    public static boolean isNeeded(LiveSet set, Snapshot snapshot, Options options, List<PodFailure> failures) {
        return !set.terminating()
                && !set.midRecreate()
                && (!failures.isEmpty()
                        || UpdateStrategy.hasAddedPartition(set)
                        || !HeldRollout.outdated(set, snapshot, options.restarts())
                                .isEmpty()
                        || snapshot.surplus().stream().anyMatch(pod -> !pod.terminating()));
    }

    /** The automatic change for this set. */
    public static StatefulSetChange changeFor(LiveSet set, Instant now) {
        String id = Json.digest(List.of(set.uid(), set.resourceVersion(), now.toString()))
                .substring(0, 8);
        StatefulSetChange change = StatefulSetChange.of(
                set, set.name() + "-pods-" + id, Json.object().put("followPolicy", true));
        change.json().withObject("/metadata/labels").put(Keys.AUTOMATIC, "policy");
        return change;
    }

    Progress advance(@Nullable LiveSet live) {
        StatefulSetChange change = run.change();
        run.status().leftovers = null;
        boolean absent = live == null || live.terminating() || live.midRecreate();
        if (change.terminating())
            return live == null || absent || live.hasSteadySet() ? Progress.SETTLED : withdraw(live);
        List<StatefulSetChange> changes = run.changes();
        if (absent && changes.stream().anyMatch(StatefulSetChange::underWay))
            return Progress.waiting(Activity.Queued, "waiting for the StatefulSet to be recreated");
        if (live == null || absent || !hasPolicy || isSecond(changes)) return run.giveWay();
        if (run.status().startedAt == null) start(changes);
        return follow(live, changes);
    }

    /** A restore, or a person, may have brought another. */
    private boolean isSecond(List<StatefulSetChange> changes) {
        return !changes.stream()
                .filter(other -> other.followsPolicy() && !other.finished() && !other.terminating())
                .min(Comparator.comparing(StatefulSetChange::created).thenComparing(StatefulSetChange::name))
                .map(first -> first.uid().equals(run.change().uid()))
                .orElse(true);
    }

    /** A zombie's restarts count across the changes, or one that is ready for a moment would be restarted for ever. */
    private void start(List<StatefulSetChange> changes) {
        run.status().startedAt = run.step().now().toString();
        changes.stream()
                .filter(other -> other.followsPolicy() && other.complete())
                .max(Comparator.comparing(StatefulSetChange::created))
                .ifPresent(last -> run.status().health.restarts = last.readStatus().health.restarts);
    }

    /** Takes back a drain, and the partition. */
    private Progress withdraw(LiveSet live) {
        Engine engine = run.engine();
        ManagedSet observed =
                engine.observe(ManagedSet.of(new PolicyMandate(run.mandate(), Map.of(), false, true), live));
        Progress drain = engine.run(observed, List.of(SetOperation.SCALE_DOWN));
        return drain.settled()
                ? engine.run(engine.plan(observed, live.setSpec(), List.of()), List.of(SetOperation.UPDATE))
                : drain;
    }

    private Progress follow(LiveSet live, List<StatefulSetChange> changes) {
        Engine engine = run.engine();
        Step step = run.step();
        ManagedSet observed = engine.observe(run.manage(live));
        if (!live.observed()) return Progress.waiting(Activity.Updating, "waiting for the StatefulSet controller");
        boolean overridden = run.isOverridden(live);
        List<PodFailure> failures = examine(observed);
        Map<String, InPlace> patched = overridden ? Map.of() : HeldPatches.possible(observed, step, failures);
        String template = Json.digest(live.setSpec().template());
        boolean allowed = changes.stream()
                .anyMatch(other -> !other.finished() && template.equals(other.readStatus().allowedTemplate));
        ManagedSet set = engine.plan(
                ManagedSet.of(new PolicyMandate(run.mandate(), patched, allowed, overridden), live)
                        .observing(observed.snapshot()),
                live.setSpec(),
                failures);
        List<Operation<ManagedSet>> operations = List.of(
                SetOperation.NOTE_INTENT,
                SetOperation.YIELD_TO_MIGRATION,
                (each, any) -> HeldPatches.run(each, step, patched),
                SetOperation.UPDATE,
                SetOperation.SCALE_DOWN,
                SetOperation.REPLACE_PODS);
        Progress progress = engine.run(set, operations);
        if (!progress.settled()) return progress;
        if (overridden) return Progress.waiting(Activity.Queued, "waiting for another change of the StatefulSet");
        Progress settling = Settling.of(live, set.snapshot());
        if (!settling.settled()) return settling;
        if (!engine.report().problems.isEmpty()
                || isNeeded(live, set.snapshot(), set.options(), failures)
                || !engine.isCarriedOut(set)) return Progress.waiting(Activity.Updating, "waiting for the pods");
        PodBaseline baseline = run.status().baseline;
        if (baseline != null && baseline.spared() != null)
            step.announce(EventReason.UpdatedInPlace, "Patched the running pods to the new revision");
        // The pods have recovered by themselves, and nothing was done that is worth keeping.
        return run.status().plan == null ? run.giveWay() : run.complete(set);
    }

    /** An approval is for one revision, so a later edit gets a plan of its own. So does a policy that no longer asks for one. */
    private List<PodFailure> examine(ManagedSet set) {
        ChangeStatus status = run.status();
        LiveSet live = set.present();
        PodHealth health = new PodHealth(set, run.step());
        if (status.revision != null && !status.revision.equals(live.updateRevision())) {
            if (status.plan != null) status.plan = status.plan.finished();
            health.noteEdit(!live.midRollout());
        }
        status.revision = live.updateRevision();
        if (status.plan != null
                && set.options().restarts().approvalGate().isEmpty()
                && status.plan.changes().stream().anyMatch(change -> change.approval() != null))
            status.plan = status.plan.finished();
        List<PodFailure> failures = health.run();
        run.engine().report().failures = failures;
        return failures;
    }
}
