package io.steadyset.set.drain;

import io.steadyset.api.Activity;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.EventReason;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.Stop;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Progress;
import io.steadyset.step.Result;
import io.steadyset.step.Step;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stops the pods that a set with a held controller no longer has, as that controller would: by deletion, and highest ordinal first.
 * A leader hands over first. Under a policy, each pod is then drained; a SteadySet has drained it before its set was scaled.
 */
public record ScaleDown(ManagedSet set, Step step, LiveSet live) {

    public static Next run(ManagedSet set, Step step) {
        LiveSet live = set.live();
        if (live == null || (set.status() instanceof SteadySetStatus owner && owner.held == null)) return Next.IDLE;
        try {
            return new ScaleDown(set, step, live).advance();
        } catch (ApiError e) {
            return step.stall(e, "replicas", Lock.NOTHING);
        }
    }

    private Next advance() {
        boolean plain = set.mandate().owner().isEmpty();
        DrainOptions options =
                plain && set.goal() == Goal.FOLLOW_PLAN ? set.options().drain() : null;
        DrainStatus current = plain ? set.status().drain : null;
        if (current != null) return resume(current, options);
        List<Pod> surplus = set.snapshot().surplus().stream()
                .filter(pod -> live.setSpec().ordered() || !pod.failsToStop(step.now()))
                .toList();
        List<Pod> standing = surplus.stream().filter(pod -> !pod.terminating()).toList();
        if (standing.isEmpty() || set.goal() != Goal.FOLLOW_PLAN || !live.observed()) return Next.IDLE;
        boolean singly = live.setSpec().ordered()
                || options != null
                || (set.options().restarts().handOver() != null
                        && live.setSpec().replicas() > 0);
        if (singly && standing.size() < surplus.size()) return Next.IDLE;
        Pod next = standing.get(0);
        if (options != null) {
            step.announce(EventReason.Draining, "Draining " + next.name());
            DrainStatus starting = new DrainStatus(
                    DrainStatus.Phase.Starting, next.name(), "", step.now().toString(), "not called yet", null);
            return new PodDrain(set, step, live, starting).record(starting);
        }
        Stop stop = Stop.of(Stop.Purpose.SCALE_DOWN, set.resource(), set.snapshot(), next.ordinal(), step)
                .under(set.options(), set.status());
        Optional<Stop.Obstacle> obstacle =
                stop.obstacle().or(() -> set.options().drain() == null ? stop.consent() : Optional.empty());
        if (obstacle.isPresent()) return await(obstacle.get(), next.name(), step);
        (singly ? List.of(next) : standing).forEach(pod -> step.write(Write.deletion(Kind.POD, pod)));
        return Next.acted(Activity.ScalingDown, "stopping " + next.name());
    }

    private Next resume(DrainStatus current, @Nullable DrainOptions options) {
        PodDrain drain = new PodDrain(set, step, live, current);
        boolean stands = set.snapshot()
                .pod(current.pod())
                .filter(pod -> !pod.terminating())
                .isPresent();
        if (!stands) return drain.end(Result.SUCCESS);
        if (live.setSpec().hasOrdinal(Ordinals.of(current.pod()))) return drain.cancel();
        return options == null || current.phase() == DrainStatus.Phase.Cancelling
                ? drain.end(Result.SUPERSEDED)
                : drain.proceed(options);
    }

    /** A scale-down that waits holds up nothing else. */
    static Next await(Stop.Obstacle obstacle, String pod, Step step) {
        if (obstacle.problem() != null) step.report(obstacle.stall());
        return new Next.Wait(
                new Progress(
                        Activity.ScalingDown,
                        obstacle.named("waiting for " + obstacle.awaited() + " before stopping " + pod),
                        obstacle.revisit()),
                Lock.NOTHING);
    }
}
