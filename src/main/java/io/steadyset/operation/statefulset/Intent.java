package io.steadyset.operation.statefulset;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.PodBaseline;
import io.steadyset.api.RolloutStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.operation.Operation;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Result;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.Plan;
import io.steadyset.plan.RestartCounts;

/** Notes in the status what a plan is about to do: the pods that it starts from, and any hold on the update strategy. */
public final class Intent implements Operation {
    @Override
    public Step next(View view) {
        Plan plan = view.plan();
        PodBaseline before = view.status().baseline;
        PodBaseline baseline = plan.changes().isEmpty() && before == null
                ? null
                : RestartCounts.open(
                        before,
                        view.snapshot(),
                        view.follow().decision().whole().changes());
        Step step = Step.begin().edit(status -> status.baseline = baseline).then(hold(view));
        return plan.pods().replace().isEmpty() ? step : step.storeIntent();
    }

    /** The record of a hold stays until the set has its strategy back, so that a hand-back can restore it. */
    private static Step hold(View view) {
        ObjectNode strategy = view.plan().pods().heldStrategy();
        RolloutStatus before = view.status().rollout;
        LiveSet set = view.set();
        if (strategy != null) {
            String startedAt = before == null ? view.now().toString() : before.startedAt();
            return Step.begin()
                    .edit(status -> status.rollout =
                            new RolloutStatus(RolloutStatus.Phase.Replacing, startedAt, strategy, null));
        }
        if (before == null
                || (set != null
                        && !set.spec()
                                .path("updateStrategy")
                                .equals(view.target().spec().path("updateStrategy")))) return Step.IDLE;
        return Step.begin()
                .edit(status -> status.rollout = null)
                .count(OperationKind.REPLACEMENT, Result.SUCCESS, before.startedAt());
    }
}
