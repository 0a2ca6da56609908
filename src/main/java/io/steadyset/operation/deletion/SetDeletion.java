package io.steadyset.operation.deletion;

import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.time.Duration;

/** Deletes the StatefulSet once its pods are drained, and waits for them to go. */
public final class SetDeletion implements Operation {
    private static final String GOING = "waiting for the StatefulSet and its pods to go";

    private static final Duration ADOPTION = Duration.ofMinutes(1);

    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        if (view.status().lastKnown == null) return Step.IDLE;
        Step noDrain = Step.begin().edit(status -> status.drain = null);
        if (set != null && isAdopting(view, set))
            return Step.begin().waiting(Cascade.REASON, "waiting for the StatefulSet to adopt its pods");
        if (set != null && !set.terminating())
            return Step.begin()
                    .store()
                    .write(Target.absent(Kind.STATEFUL_SET, set))
                    .then(noDrain)
                    .waiting(Cascade.REASON, GOING);
        // Pods that someone orphaned by hand are not going anywhere, and one on a lost node may never. Their claims
        // stay.
        boolean going = view.snapshot().pods().stream()
                .anyMatch(pod -> (pod.terminating() || pod.controlled()) && !pod.failsToStop(view.now()));
        return going ? noDrain.waiting(Cascade.REASON, GOING) : noDrain;
    }

    /** A set that has just been created around running pods would leave them behind. */
    private static boolean isAdopting(View view, LiveSet set) {
        return !set.terminating()
                && !set.observed()
                && view.now().isBefore(set.created().plus(ADOPTION))
                && view.snapshot().standingPods().anyMatch(pod -> !pod.controlled());
    }
}
