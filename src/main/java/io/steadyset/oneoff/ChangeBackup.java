package io.steadyset.oneoff;

import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.OneOff;
import io.steadyset.model.Problem;
import io.steadyset.model.Write;
import io.steadyset.step.Report;
import io.steadyset.step.Step;

/** What a StatefulSetChange or a VolumeMigration leaves outside its status, for a backup to find. */
public record ChangeBackup(OneOff resource, Step step) {

    /** Brings the {@link ChangeRecord} up to date. A policy that forbids the write holds nothing up. */
    public void record() {
        String text = ChangeRecord.of(resource).following(resource).text();
        if (resource.terminating() || resource.annotation(Keys.RECORD).equals(text)) return;
        var ignored = step.tryWrite(Write.metadataIfUnchanged(
                resource.kind(), resource, "annotations", Json.object().put(Keys.RECORD, text)));
    }

    public boolean isRestored() {
        return !ChangeRecord.of(resource).uid().equals(resource.uid());
    }

    /** Gives the resource the outcome that it had before its backup. Returns false if it had none. */
    public boolean endAsRecorded(Report report) {
        ChangeRecord.Stage stage = ChangeRecord.of(resource).stage();
        if (stage == ChangeRecord.Stage.Complete) report.outcome = Report.Outcome.Complete;
        if (stage == ChangeRecord.Stage.Failed) {
            step.report(Problem.of(
                    Reason.Superseded,
                    "spec",
                    "it had failed before it was restored or copied",
                    "To try it again, create it without the annotation " + Keys.RECORD + "."));
            report.outcome = Report.Outcome.Failed;
        }
        return report.outcome != null;
    }
}
