package io.steadyset.controller;

import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Target;
import io.steadyset.operation.Progress;
import io.steadyset.plan.ChangeRecord;
import io.steadyset.plan.ChangeRecord.Stage;
import io.steadyset.plan.ChangeRequest;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a StatefulSetChange leaves outside its status for a backup to find, and what it makes of that after a restore. A VolumeMigration leaves the same once it has ended. */
record ChangeBackup(Api api, StatusJournal journal, ChangeRequest change) {
    /** A restore may bring the change back before its set. */
    private static final Duration SET_AWAITED = Duration.ofMinutes(10);

    /** Brings the {@link ChangeRecord} up to date. A policy that forbids it holds nothing up. */
    void record() {
        String text = ChangeRecord.of(change).following(change).text();
        if (change.terminating() || change.annotation(Keys.RECORD).equals(text)) return;
        try {
            journal.wrote(Dependents.write(
                    api,
                    Target.metadata(
                            journal.kind(), change, "annotations", Json.object().put(Keys.RECORD, text))));
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
        }
    }

    boolean isRestored() {
        return !ChangeRecord.of(change).uid().equals(change.uid());
    }

    /** Empty unless the change was restored, and has to wait or has nothing left to do. */
    Optional<Progress> afterRestore(@Nullable LiveSet set) {
        ChangeRecord record = ChangeRecord.of(change);
        Status status = journal.status();
        // A backup may be older than the record. The operator made its own change for a set that was there.
        boolean unseen = change.automatic() && status.plan == null;
        if (!(isRestored() || (unseen && set == null)) || change.terminating()) return Optional.empty();
        if (record.stage() == Stage.Complete || record.stage() == Stage.Failed) {
            if (record.stage() == Stage.Failed)
                journal.report(Problem.of(
                        Reason.Superseded,
                        "spec",
                        "it had failed before it was restored or copied",
                        "To try it again, create it without the annotation " + Keys.RECORD + "."));
            journal.report.outcome = record.stage().name();
            return Optional.of(Progress.SETTLED);
        }
        if (record.stage() == Stage.Applied && !change.applied()) {
            status.startedAt = journal.now().toString();
            status.applied = true;
            return Optional.of(Progress.acted("Updating", "waiting for the pods"));
        }
        return set == null
                        && status.recreation == null
                        && journal.now().isBefore(change.created().plus(SET_AWAITED))
                ? Optional.of(
                        Progress.waiting("Queued", "waiting for StatefulSet " + change.setName() + " to be restored"))
                : Optional.empty();
    }
}
