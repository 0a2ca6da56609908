package io.steadyset.change;

import io.steadyset.api.Activity;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.LiveSet;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Settling;
import io.steadyset.step.Progress;
import org.jspecify.annotations.Nullable;

/** The stage in which a StatefulSetChange only waits for the pods. A rollout may never end, so the next change has its turn meanwhile. */
public record RollingOut(ChangeRun run) {

    Progress advance(@Nullable LiveSet live) {
        if (live == null || live.terminating())
            return run.changes().stream().anyMatch(StatefulSetChange::underWay)
                    ? Progress.waiting(Activity.Updating, "waiting for a later change to recreate the StatefulSet")
                    : run.failForAbsentSet();
        if (run.change().automatic() && live.setSpec().holdsTemplateFor(PendingChange.wanted(live)))
            return run.giveWay();
        ManagedSet set = run.engine().observe(run.manage(live));
        run.engine().publish(set);
        Progress settling = run.isOverridden(live)
                ? Progress.waiting(Activity.Updating, "waiting for a later change")
                : Settling.of(live, set.snapshot());
        return settling.settled() ? run.complete(set) : settling;
    }
}
