package io.steadyset.change;

import io.steadyset.api.ChangeStatus;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.set.Goal;
import io.steadyset.step.Progress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The stage of a StatefulSetChange that is being deleted. What it has done stays. */
public record Withdrawing(ChangeRun run) {
    /** How long the change goes on adding a volume. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    Progress advance(@Nullable LiveSet live) {
        ChangeStatus status = run.status();
        status.recreation = null;
        if (live == null || live.terminating() || status.startedAt == null) return Progress.SETTLED;
        if (mustReplacePodsFirst(live)) {
            Progress progress = new Applying(run).follow(live);
            if (!progress.settled() || status.rollout == null) return progress;
        }
        run.leave(live, Goal.LEAVE);
        return Progress.SETTLED;
    }

    /** A set whose pods lack a new volume replaces none of them by itself. A later pending change of the template would. */
    private boolean mustReplacePodsFirst(LiveSet live) {
        SetSpec spec = live.setSpec();
        return run.status().rollout != null
                && run.step().now().isBefore(run.change().deleted().plus(LONGEST_WAIT))
                && spec.sameStructure(new SetSpec(run.change().appliedTo(spec)))
                && !spec.holdsTemplateFor(PendingChange.wanted(live));
    }
}
