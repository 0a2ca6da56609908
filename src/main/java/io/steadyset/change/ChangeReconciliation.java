package io.steadyset.change;

import io.steadyset.api.Activity;
import io.steadyset.api.ChangeStatus;
import io.steadyset.api.Options;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.Write;
import io.steadyset.oneoff.ChangeBackup;
import io.steadyset.oneoff.ChangeRecord;
import io.steadyset.oneoff.Cure;
import io.steadyset.oneoff.Turns;
import io.steadyset.set.engine.Engine;
import io.steadyset.set.engine.Equipment;
import io.steadyset.set.engine.Restores;
import io.steadyset.set.engine.SetReport;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One reconcile of a StatefulSetChange. {@code status.stage} shows how far the change has come:
 *
 * <ol>
 *   <li>Queued: it waits for its turn on the set.
 *   <li>{@link Applying}: the engine carries out its plan. Then the operator's marks leave the set.
 *   <li>{@link RollingOut}: the set's controller replaces the pods, and the next change has its turn.
 *   <li>Complete or Failed, as a Job ends.
 * </ol>
 *
 * A change that is deleted is {@link Withdrawing}. A change with {@code replaceStuckPods} is {@link Healing} all the way,
 * and one with {@code followPolicy} is {@link FollowingPolicy}.
 */
public final class ChangeReconciliation implements Reconciliation {
    /** A restore may bring the change back before its set. */
    private static final Duration SET_AWAITED = Duration.ofMinutes(10);

    private final StatefulSetChange change;
    private final ChangeStatus status;
    private final SetReport report;
    private final Equipment equipment;
    private final Duration quietPeriod;
    private final Duration kept;

    /** @param kept how long an automatic change stays after it has succeeded */
    public ChangeReconciliation(StatefulSetChange change, Equipment equipment, Duration quietPeriod, Duration kept) {
        this.change = change;
        this.status = change.readStatus();
        this.equipment = equipment;
        this.quietPeriod = quietPeriod;
        this.kept = kept;
        this.report = new SetReport(status) {
            @Override
            protected void describe(Report.Conditions conditions) {
                super.describe(conditions);
                ChangeReconciliation.this.status.stage = stage();
            }
        };
    }

    @Override
    public Report report() {
        return report;
    }

    /** The other fields of the status decide this, since a status that an earlier version stored has no stage. */
    private ChangeStatus.Stage stage() {
        if (report.outcome == Report.Outcome.Complete || change.complete()) return ChangeStatus.Stage.Complete;
        if (report.outcome == Report.Outcome.Failed || change.finished()) return ChangeStatus.Stage.Failed;
        if (change.terminating()) return ChangeStatus.Stage.Withdrawing;
        if (status.startedAt == null) return ChangeStatus.Stage.Queued;
        return status.applied == null ? ChangeStatus.Stage.Applying : ChangeStatus.Stage.RollingOut;
    }

    @Override
    public Progress run(Step step) {
        if (change.finished()) report.freeze();
        ChangeBackup backup = new ChangeBackup(change, step);
        backup.record();
        if (change.finished()) {
            Cure.review(change, report, step.cluster());
            return expire(step);
        }
        Engine engine = new Engine(step, report, equipment);
        LiveSet live = engine.observer().set(change.set());
        Optional<StatefulSetPolicy> policy = engine.observer().policy(live);
        ChangeRun run = new ChangeRun(
                ChangeMandate.of(change, status)
                        .under(policy.map(found -> found.readSpec().options()).orElse(Options.DEFAULT)),
                engine,
                quietPeriod);
        if (status.uid == null && backup.isRestored()) status.leftovers = true;
        Restores.review(status, change, live);
        Optional<Progress> restored = afterRestore(backup, live, step.now());
        if (change.followsPolicy())
            return restored.orElseGet(() -> new FollowingPolicy(run, policy.isPresent()).advance(live));
        if (change.replacesStuckPods()) return restored.orElseGet(() -> new Healing(run).advance(live));
        return restored.or(() -> new Applying(run).resume(live)).orElseGet(() -> advance(run, live));
    }

    private Progress advance(ChangeRun run, @Nullable LiveSet live) {
        return switch (stage()) {
            case Queued -> takeTurn(run, live);
            case Applying -> new Applying(run).advance(live);
            case RollingOut -> new RollingOut(run).advance(live);
            case Withdrawing -> new Withdrawing(run).advance(live);
            case Complete, Failed -> Progress.SETTLED;
        };
    }

    private Progress takeTurn(ChangeRun run, @Nullable LiveSet live) {
        Optional<Progress> queued = Turns.await(change, run.step().cluster());
        if (queued.isPresent()) {
            run.engine().observe(run.manage(live));
            return queued.get();
        }
        status.startedAt = run.step().now().toString();
        return Progress.acted(Activity.Applying, "making the plan");
    }

    /** Empty unless the change was restored from a backup, and has to wait or has nothing left to do. */
    private Optional<Progress> afterRestore(ChangeBackup backup, @Nullable LiveSet live, Instant now) {
        // A backup may be older than the change's record. The operator makes a change only for a set that exists.
        boolean restored = backup.isRestored() || (change.automatic() && status.plan == null && live == null);
        if (!restored || change.terminating()) return Optional.empty();
        if (backup.endAsRecorded(report)) return Optional.of(Progress.SETTLED);
        if (ChangeRecord.of(change).stage() == ChangeRecord.Stage.Applied && !change.applied()) {
            status.startedAt = now.toString();
            status.applied = true;
            return Optional.of(Progress.acted(Activity.Updating, "waiting for the pods"));
        }
        return live == null
                        && status.recreation == null
                        && now.isBefore(change.created().plus(SET_AWAITED))
                ? Optional.of(Progress.waiting(
                        Activity.Queued, "waiting for StatefulSet " + change.setName() + " to be restored"))
                : Optional.empty();
    }

    /** An automatic change that has succeeded is deleted after a while. The others stay to be seen. */
    private Progress expire(Step step) {
        if (change.terminating() || !change.automatic() || !change.complete()) return Progress.SETTLED;
        Duration left = Duration.between(
                step.now(),
                Instant.parse(change.condition("Complete")
                                .path("lastTransitionTime")
                                .asText())
                        .plus(kept));
        if (left.toSeconds() > 0) return new Progress(Activity.Settled, "", left);
        step.write(Write.deletionIfUnchanged(Kind.CHANGE, change));
        return Progress.SETTLED;
    }
}
