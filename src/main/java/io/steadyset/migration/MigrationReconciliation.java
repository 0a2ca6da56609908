package io.steadyset.migration;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.MigrationState;
import io.steadyset.api.MigrationStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.VolumeMigration;
import io.steadyset.oneoff.ChangeBackup;
import io.steadyset.oneoff.Cure;
import io.steadyset.oneoff.Turns;
import io.steadyset.set.Observer;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.step.Next;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import io.steadyset.step.Step;
import java.util.List;

/** One reconcile of a VolumeMigration. It waits for its turn, has the {@link Migration} advance, and ends as a Job does. */
public final class MigrationReconciliation implements Reconciliation {
    private final VolumeMigration request;
    private final MigrationStatus status;
    private final Report report;
    private final Means means;

    public MigrationReconciliation(VolumeMigration request, Means means) {
        this.request = request;
        this.status = request.readStatus();
        this.report = new Report(status);
        this.means = means;
    }

    @Override
    public Report report() {
        return report;
    }

    @Override
    public Progress run(Step step) {
        ChangeBackup backup = new ChangeBackup(request, step);
        if (request.finished()) {
            report.freeze();
            var unused = means.usage().apply(List.of());
            backup.record();
            Cure.review(request, report, step.cluster());
            return Expiry.run(new Migration(request, status, null, means, step)).shown();
        }
        if (backup.isRestored() && !request.terminating() && backup.endAsRecorded(report)) return Progress.SETTLED;
        // A status from a backup speaks of pods, claims and volumes that are not these.
        if (!request.uid().equals(status.uid)) {
            status.uid = request.uid();
            status.migration = new MigrationState();
            status.claims = List.of();
            status.plan = null;
            status.stop = null;
            status.startedAt = null;
        }
        if (status.startedAt == null)
            return request.terminating()
                    ? Progress.SETTLED
                    : Turns.await(request, step.cluster()).orElseGet(() -> start(step));
        Observer observer = new Observer(step.cluster());
        LiveSet set = observer.set(request.set());
        Next next = new Migration(request, status, set, means, step).advance();
        if (next.idle() && set != null) ControllerHold.MIGRATION.label(step, observer.pods(set), false);
        if (next.idle() && !request.terminating()) end(step);
        return next.shown();
    }

    private Progress start(Step step) {
        status.startedAt = step.now().toString();
        return Progress.acted(Activity.Checking, "making the plan");
    }

    private void end(Step step) {
        status.stop = null;
        MigrationState.Failure failure = status.migration.failure;
        if (failure != null) {
            step.report(new Problem(failure.reason(), failure.field(), failure.cause(), failure.remedy()));
            report.outcome = Report.Outcome.Failed;
            return;
        }
        if (status.plan != null) status.plan = status.plan.finished();
        report.summary = status.claims.isEmpty()
                ? "Every claim is as spec.to says already, so nothing has moved"
                : "Moved " + Names.count(status.claims.size(), "claim");
        step.announce(EventReason.Complete, report.summary);
        report.outcome = Report.Outcome.Complete;
    }
}
