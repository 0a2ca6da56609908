package io.steadyset.set.rollout;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.disruption.StopOrder;
import io.steadyset.set.plan.PodPlan;
import io.steadyset.set.plan.StuckPods;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Replaces the plan's pods one at a time, by eviction. Each new pod is available before the next one goes. An ordinary rollout
 * is the StatefulSet controller's, and does not pass through here; {@code RolloutPlanner} says which rollouts do.
 */
public final class PodReplacement {
    private PodReplacement() {}

    public static Next run(ManagedSet set, Step step) {
        LiveSet live = set.present();
        PodPlan plan = set.plan().pods();
        if (plan.replace().isEmpty()
                || !live.observed()
                || !live.setSpec().sameStructure(set.target().setSpec())) return Next.IDLE;
        List<Pod> due = set.snapshot().pods().stream()
                .filter(pod -> plan.replace().contains(pod.name()))
                .toList();
        // The controller gets no further than the first pod that lacks a volume, so that pod counts as down.
        Pod next = Collections.min(
                due,
                StopOrder.of(
                        Pod::ordinal,
                        Optional::of,
                        pod -> !pod.ready() || pod.lacksClaimOf(live.setSpec()),
                        set.options().restarts()));
        Stop stop = Stop.of(Stop.Purpose.REPLACE, set.resource(), set.snapshot(), next.ordinal(), step)
                .among(due, plan.excused());
        Optional<Stop.Obstacle> obstacle = stop.obstacle().or(() -> stop.evict(step));
        if (obstacle.isPresent()) return obstacle.get().await(Activity.ReplacingPods, "replacing " + next.name());
        step.announceNow(
                EventReason.ReplacingPod,
                "Evicted " + next.name()
                        + (next.ready() || next.revision().equals(live.updateRevision())
                                ? ""
                                : ", which was " + StuckPods.WHY));
        return Next.acted(Activity.ReplacingPods, "replacing " + next.name());
    }
}
