package io.steadyset.operation.drain;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.DrainStatus.Phase;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Result;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * Takes pods away one at a time, highest ordinal first, each only once it is drained.
 *
 * <ol>
 *   <li>Starting: mark the pod's claims to be kept, then call {@code start} until it succeeds.
 *   <li>Draining: call {@code check} until it passes. A pod that has restarted begins again.
 *   <li>Mark the claims as drained and scale the set down by that pod, in one reconcile. After a crash
 *       between the two, the check is made again.
 * </ol>
 *
 * Cancelling calls {@code cancel} when the pod is to stay after all. A drain can take hours, so the rest of a plan goes on beside it.
 */
public final class Drain implements Operation {
    static final String REASON = "Draining";

    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        Goal goal = view.goal();
        if (set == null) return Step.IDLE;
        if (goal instanceof Goal.Paused || goal instanceof Goal.InvalidSpec) return callOff(view, set);
        if (goal instanceof Goal.Follow)
            return advance(view, set, view.plan().leaving()).ifRefused(Step.stall("drain", Lock.NOTHING));
        if (set.terminating()) return Step.IDLE;
        return advance(
                view,
                set,
                goal instanceof Goal.Delete ? set.setSpec().ordinals().boxed().toList() : List.of());
    }

    /** @param leaving the set's ordinals that are to go */
    private static Step advance(View view, LiveSet set, List<Integer> leaving) {
        DrainOptions options = view.options().drain().orElse(null);
        DrainStatus current = view.status().drain;
        if (current == null) return options == null || leaving.isEmpty() ? Step.IDLE : start(view, set, leaving);
        PodDrain drain = new PodDrain(view, set, current);
        int ordinal = Ordinals.of(current.pod());
        if (options == null) {
            JsonNode spec = view.resource().spec();
            // With no drain to wait for, a pod that is to go is stopped at once, and must take no work before that.
            boolean goes = spec.has("replicas") && !new SetSpec(spec).hasOrdinal(ordinal);
            return goes ? drain.end(Result.SUPERSEDED) : callOff(view, set);
        }
        if (!set.setSpec().hasOrdinal(ordinal)) return drain.end(Result.SUCCESS);
        // Someone may have scaled the set up meanwhile, and it can lose a pod only at an end.
        boolean atAnEnd = !set.setSpec().hasOrdinal(ordinal + 1)
                || (ordinal == set.setSpec().firstOrdinal()
                        && !leaving.contains(set.setSpec().lastOrdinal()));
        return current.phase() == Phase.Cancelling || !leaving.contains(ordinal) || !atAnEnd
                ? drain.cancel()
                : drain.proceed(options);
    }

    private static Step start(View view, LiveSet set, List<Integer> leaving) {
        boolean deleting = view.resource().terminating();
        Pod stopping = view.snapshot().pods().stream()
                .filter(pod -> !set.setSpec().hasOrdinal(pod.ordinal()) && !(deleting && pod.failsToStop(view.now())))
                .findFirst()
                .orElse(null);
        if (stopping != null) {
            // In order, the controller stops no pod while a lower one is unready. A deletion must not wait for that.
            return (deleting && !stopping.terminating()
                            ? Step.begin().write(Target.absent(Kind.POD, stopping))
                            : Step.begin())
                    .waiting(Progress.waiting(REASON, "waiting for " + stopping.name() + " to stop"), lock(view));
        }
        int last = set.setSpec().lastOrdinal();
        String pod = set.name() + "-"
                + (leaving.contains(last) ? last : set.setSpec().firstOrdinal());
        return Step.begin()
                .dryRun(PodDrain.without(pod, set))
                .announce(REASON, "Draining " + pod)
                .then(PodDrain.record(
                        new DrainStatus(Phase.Starting, pod, "", view.now().toString(), "not called yet", null)));
    }

    private static Step callOff(View view, LiveSet set) {
        DrainStatus current = view.status().drain;
        if (current == null) return Step.IDLE;
        PodDrain drain = new PodDrain(view, set, current);
        return set.setSpec().hasOrdinal(Ordinals.of(current.pod()))
                ? drain.cancel()
                : drain.end(current.phase() == Phase.Cancelling ? Result.SUPERSEDED : Result.SUCCESS);
    }

    static Lock lock(View view) {
        return view.goal() instanceof Goal.Follow ? Lock.NOTHING : Lock.EVERYTHING;
    }

    /** A pod for which an ordered set would leave a drained one running, to fill up again. */
    public static Optional<String> holdingUp(SetSpec spec, Snapshot snapshot, String except) {
        return spec.ordinals()
                .mapToObj(ordinal -> snapshot.name() + "-" + ordinal)
                .filter(name -> spec.ordered()
                        && !name.equals(except)
                        && snapshot.pod(name).filter(Pod::ready).isEmpty())
                .findFirst();
    }
}
