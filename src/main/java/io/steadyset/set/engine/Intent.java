package io.steadyset.set.engine;

import io.steadyset.api.RolloutStatus;
import io.steadyset.api.SetStatus;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.RestartCounts;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Next;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Result;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;

/** Notes in the status what a plan starts from: the pods, and the user's update strategy if the plan overrides it. */
final class Intent {
    private Intent() {}

    static Next run(ManagedSet set, Step step) {
        SetStatus status = set.status();
        if (!set.plan().changes().isEmpty() || status.baseline != null)
            status.baseline = RestartCounts.open(
                    status.baseline, set.snapshot(), set.decided().whole().changes());
        noteStrategy(set, step);
        if (!set.plan().pods().replace().isEmpty()) step.storeIntent();
        return Next.IDLE;
    }

    /** The status keeps the user's strategy until the set has it back, so that a hand-back can restore it. */
    private static void noteStrategy(ManagedSet set, Step step) {
        UpdateStrategy users = set.plan().pods().overridden();
        RolloutStatus before = set.status().rollout;
        if (users != null) {
            set.status().rollout = new RolloutStatus(
                    RolloutStatus.Phase.Replacing,
                    before == null ? step.now().toString() : before.startedAt(),
                    users.tree(),
                    null);
        } else if (before != null
                && (set.live() == null || UpdateStrategy.of(set.present()).equals(UpdateStrategy.of(set.target())))) {
            set.status().rollout = null;
            step.count(new Tally.Ended(OperationKind.REPLACEMENT, Result.SUCCESS, before.startedAt()));
        }
    }
}
