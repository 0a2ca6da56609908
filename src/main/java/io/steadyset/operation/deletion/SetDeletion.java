package io.steadyset.operation.deletion;

import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;

/** Deletes the StatefulSet once its pods are drained, and waits for them to go. */
public final class SetDeletion implements Operation {
    private static final String GOING = "waiting for the StatefulSet and its pods to go";

    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        if (view.status().lastKnown == null) return Step.IDLE;
        Step noDrain = Step.begin().edit(status -> status.drain = null);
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
}
