package io.steadyset.operation.statefulset;

import io.steadyset.model.LiveSet;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.ChangeRequest;
import io.steadyset.plan.Ownership;
import java.util.Optional;

/** Waits while a StatefulSetChange is at work on a set that is not ours yet, and while the set is being deleted. */
public final class Availability implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        Optional<ChangeRequest> busy = set != null && Ownership.owns(view.resource(), set)
                ? Optional.empty()
                : view.cluster().changesOf(view.resource()).stream()
                        .filter(ChangeRequest::underWay)
                        .findFirst();
        if (busy.isPresent())
            return Step.begin()
                    .waiting(
                            "Queued",
                            "waiting for StatefulSetChange " + busy.get().name());
        if (set == null || !set.terminating()) return Step.IDLE;
        return Step.begin()
                .waiting(
                        "StatefulSetTerminating",
                        "the StatefulSet is being deleted; it is created again once it has gone");
    }
}
