package io.steadyset.set.drain;

import io.steadyset.api.Activity;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.DrainStatus.Phase;
import io.steadyset.api.EventReason;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.SetSpec;
import io.steadyset.model.SteadySet;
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

/**
 * Takes pods away one at a time, highest ordinal first, each only once it is drained.
 *
 * <ol>
 *   <li>Starting: mark the pod's claims to be kept, then call {@code start} until it succeeds.
 *   <li>Draining: call {@code check} until it passes. A pod that has restarted begins again.
 *   <li>Stopping: mark the claims as drained and scale the set down by that pod, in one reconcile. After a crash
 *       between the two, the check is made again.
 * </ol>
 *
 * Cancelling calls {@code cancel} when the pod is to stay after all. A drain can take hours, so the rest of a plan goes on beside it.
 */
public record Drain(ManagedSet set, Step step, LiveSet live) {
    public static Next run(ManagedSet set, Step step) {
        LiveSet live = set.live();
        if (live == null) return Next.IDLE;
        Drain drain = new Drain(set, step, live);
        if (set.goal() == Goal.KEEP) return drain.callOff();
        if (set.goal() == Goal.FOLLOW_PLAN) {
            try {
                return drain.advance(set.plan().leaving());
            } catch (ApiError e) {
                return step.stall(e, "drain", Lock.NOTHING);
            }
        }
        if (live.terminating()) return Next.IDLE;
        return drain.advance(
                set.goal() == Goal.DELETE ? live.setSpec().ordinals().boxed().toList() : List.of());
    }

    /** @param leaving the set's ordinals that are to go */
    private Next advance(List<Integer> leaving) {
        DrainOptions options = set.options().drain();
        DrainStatus current = set.status().drain;
        if (current == null) return options == null || leaving.isEmpty() ? Next.IDLE : start(leaving);
        PodDrain drain = new PodDrain(set, step, live, current);
        int ordinal = Ordinals.of(current.pod());
        SetSpec spec = live.setSpec();
        if (options == null) {
            // With no drain to wait for, a pod that is to go is stopped at once, and must take no work before that.
            SteadySet owner = set.owner().resource();
            return owner.setsReplicas() && !owner.setSpec().hasOrdinal(ordinal)
                    ? drain.end(Result.SUPERSEDED)
                    : callOff();
        }
        if (!spec.hasOrdinal(ordinal)) return drain.end(Result.SUCCESS);
        // Someone may have scaled the set up meanwhile, and a set can lose a pod only at an end.
        boolean atAnEnd = !spec.hasOrdinal(ordinal + 1)
                || (ordinal == spec.firstOrdinal() && !leaving.contains(spec.lastOrdinal()));
        return current.phase() == Phase.Cancelling || !leaving.contains(ordinal) || !atAnEnd
                ? drain.cancel()
                : drain.proceed(options);
    }

    private Next start(List<Integer> leaving) {
        SetSpec spec = live.setSpec();
        int ordinal = leaving.contains(spec.lastOrdinal()) ? spec.lastOrdinal() : spec.firstOrdinal();
        Optional<Stop.Obstacle> obstacle = Stop.of(Stop.Purpose.DRAIN, set.resource(), set.snapshot(), ordinal, step)
                .obstacle();
        if (obstacle.isPresent()) {
            // Under OrderedReady, the controller stops no pod while a lower one is unready.
            // A deletion must not wait for that.
            if (set.resource().terminating())
                set.snapshot()
                        .standingPods()
                        .filter(pod -> !spec.hasOrdinal(pod.ordinal()))
                        .findFirst()
                        .ifPresent(pod -> step.write(Write.deletionIfUnchanged(Kind.POD, pod)));
            return new Next.Wait(
                    Progress.waiting(
                            Activity.Draining,
                            obstacle.get().named("waiting for " + obstacle.get().awaited())),
                    lock(set));
        }
        String pod = set.name().pod(ordinal);
        DrainStatus starting =
                new DrainStatus(Phase.Starting, pod, "", step.now().toString(), "not called yet", null);
        PodDrain drain = new PodDrain(set, step, live, starting);
        step.cluster().dryRun(drain.scaleDown());
        step.announce(EventReason.Draining, "Draining " + pod);
        return drain.record(starting);
    }

    private Next callOff() {
        DrainStatus current = set.status().drain;
        if (current == null) return Next.IDLE;
        PodDrain drain = new PodDrain(set, step, live, current);
        return live.setSpec().hasOrdinal(Ordinals.of(current.pod()))
                ? drain.cancel()
                : drain.end(current.phase() == Phase.Cancelling ? Result.SUPERSEDED : Result.SUCCESS);
    }

    /** The rest of a plan goes on during a drain. The rest of a deletion waits for it. */
    static Lock lock(ManagedSet set) {
        return set.goal() == Goal.FOLLOW_PLAN ? Lock.NOTHING : Lock.EVERYTHING;
    }
}
