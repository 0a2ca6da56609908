package io.steadyset.change;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.engine.SetOperation;
import io.steadyset.set.plan.StuckPods;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Progress;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The whole life of a StatefulSetChange with {@code replaceStuckPods}. It takes no turn: the change that has the turn may be
 * waiting for these very pods, or for an approval.
 */
public record Healing(ChangeRun run) {

    /** Whether stuck pods may be replaced now. A pod that is replaced ahead of a pending template would be replaced again. */
    public static boolean mayRunOn(LiveSet set) {
        return !set.terminating()
                && !set.midRecreate()
                && PendingChange.wanted(set).template().equals(set.setSpec().template());
    }

    /** The automatic change for this set's stuck pods. */
    public static StatefulSetChange changeFor(LiveSet set) {
        String id = Json.digest(List.of(set.uid(), set.resourceVersion())).substring(0, 8);
        StatefulSetChange change = StatefulSetChange.of(
                set, set.name() + "-stuck-" + id, Json.object().put("replaceStuckPods", true));
        change.json().withObject("/metadata/labels").put(Keys.AUTOMATIC, "stuck-pods");
        return change;
    }

    Progress advance(@Nullable LiveSet live) {
        StatefulSetChange change = run.change();
        run.status().leftovers = null;
        if (change.terminating())
            return live == null || live.terminating() || live.midRecreate() || live.hasSteadySet()
                    ? Progress.SETTLED
                    : carryOut(plan(live));
        // The set's own reconcile makes another automatic change when the time has come.
        // An evicted pod may still need the partition.
        if (change.automatic()
                && (live == null
                        || !live.optedIn()
                        || live.hasSteadySet()
                        || !live.annotation(Keys.POLICY).isEmpty()
                        || (!mayRunOn(live) && !UpdateStrategy.hasAddedPartition(live)))) return run.giveWay();
        if (live == null && run.changes().stream().noneMatch(StatefulSetChange::underWay))
            return run.failForAbsentSet();
        if (live == null || !mayRunOn(live) || run.isOverridden(live))
            return Progress.waiting(Activity.Queued, "waiting for another change of the StatefulSet");
        Optional<Problem> obstacle = run.mandate().obstacle(live);
        if (obstacle.isPresent()) return run.fail(null, obstacle.get());
        if (run.status().startedAt == null)
            run.status().startedAt = run.step().now().toString();
        return follow(live);
    }

    private ManagedSet plan(LiveSet live) {
        return run.engine()
                .plan(
                        run.engine().observe(ManagedSet.of(new StuckPodsMandate(run.mandate()), live)),
                        live.setSpec(),
                        List.of());
    }

    private Progress carryOut(ManagedSet set) {
        return run.engine().run(set, List.of(SetOperation.NOTE_INTENT, SetOperation.UPDATE, SetOperation.REPLACE_PODS));
    }

    private Progress follow(LiveSet live) {
        ManagedSet set = plan(live);
        Progress progress = carryOut(set);
        if (progress.reason() == Activity.DisruptionBudget)
            throw new Refusal(Problem.of(
                    Reason.RequestRefused,
                    "template",
                    "a PodDisruptionBudget keeps " + Names.few(set.plan().pods().replace()) + " " + StuckPods.WHY,
                    "Give it unhealthyPodEvictionPolicy: AlwaysAllow."));
        if (!progress.settled() || !run.engine().report().problems.isEmpty()) return progress;
        boolean stopping = run.status().plan != null
                && set.snapshot().pods().stream()
                        .anyMatch(pod -> pod.terminating() && !pod.revision().equals(live.updateRevision()));
        if (!live.observed() || stopping || StuckPods.needAttention(live, set.snapshot()))
            return Progress.waiting(
                    Activity.ReplacingPods, "waiting for the StatefulSet controller to create the pods");
        // The pod has become ready by itself, and nothing was done that is worth keeping.
        return run.change().automatic() && run.status().plan == null ? run.giveWay() : run.complete(set);
    }
}
