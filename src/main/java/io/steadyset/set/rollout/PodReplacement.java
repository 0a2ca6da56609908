package io.steadyset.set.rollout;

import io.steadyset.api.Activity;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.EventReason;
import io.steadyset.api.StopStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.LastMember;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.disruption.StopCondition;
import io.steadyset.set.disruption.StopOrder;
import io.steadyset.set.plan.PodPlan;
import io.steadyset.set.plan.StuckPods;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.Collections;
import java.util.Comparator;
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
        if (!live.observed() || !live.setSpec().sameStructure(set.target().setSpec())) return Next.IDLE;
        boolean scalesDown = isScalingDown(set, step);
        if (plan.replace().isEmpty())
            return scalesDown || isWaiting(set)
                    ? Next.IDLE
                    : LastMember.of(set, step).await();
        List<Pod> due = set.snapshot().pods().stream()
                .filter(pod -> plan.replace().contains(pod.name()))
                .toList();
        // The controller gets no further than the first pod that lacks a volume, so that pod counts as down.
        // A migration brings its member back on the newest revision, and waits for the others.
        Pod next = Collections.min(
                due,
                Comparator.comparing((Pod pod) ->
                                set.snapshot().migrating(pod.ordinal()) && !pod.lacksClaimOf(live.setSpec()))
                        .thenComparing(StopOrder.of(
                                Pod::ordinal,
                                Optional::of,
                                pod -> !pod.ready() || pod.lacksClaimOf(live.setSpec()),
                                StopOrder.leaders(set.options().restarts(), set.status().stop))));
        Stop stop = Stop.of(Stop.Purpose.REPLACE, set.resource(), set.snapshot(), next.ordinal(), step)
                .under(set.options(), set.status())
                .among(due, plan.excused());
        if (scalesDown && set.options().restarts().guardsStops() && !stop.heals())
            return Next.waiting(Activity.ScalingDown, "waiting for the scale-down before replacing " + next.name());
        Optional<Stop.Obstacle> obstacle = stop.obstacle().or(stop::consent).or(stop::evict);
        if (obstacle.isPresent()) return obstacle.get().await(Activity.ReplacingPods, "replacing " + next.name());
        step.announceNow(
                EventReason.ReplacingPod,
                "Evicted " + next.name()
                        + (next.ready() || next.revision().equals(live.updateRevision())
                                ? ""
                                : ", which was " + StuckPods.WHY));
        return Next.acted(Activity.ReplacingPods, "replacing " + next.name());
    }

    /** Whether a member that leaves is handing over its role, or is stopping. Its drain holds up no restart, which may be its fix. */
    private static boolean isScalingDown(ManagedSet set, Step step) {
        StopStatus record = set.status().stop;
        DrainStatus drain = set.status().drain;
        List<Pod> surplus = set.snapshot().surplus();
        boolean asks = record != null
                && record.condition.equals(StopCondition.ApplicationReady.name())
                && ((drain != null && drain.pod().equals(record.pod))
                        || surplus.stream().anyMatch(pod -> pod.name().equals(record.pod) && !pod.terminating()));
        return asks || surplus.stream().anyMatch(pod -> pod.terminating() && !pod.failsToStop(step.now()));
    }

    /** Whether pods are still to be replaced, once someone has approved that. */
    private static boolean isWaiting(ManagedSet set) {
        return !set.decided().whole().pods().replace().isEmpty();
    }
}
