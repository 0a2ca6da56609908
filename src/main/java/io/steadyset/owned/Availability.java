package io.steadyset.owned;

import io.steadyset.api.Activity;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Observer;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.Optional;

/** Waits while a StatefulSetChange is at work on a set that is not ours yet, and while the set is being deleted. */
final class Availability {
    private Availability() {}

    static Next run(ManagedSet set, Step step) {
        Optional<StatefulSetChange> busy = set.isOursToRepair()
                ? Optional.empty()
                : new Observer(step.cluster())
                        .changesOf(set.name()).stream()
                                .filter(StatefulSetChange::underWay)
                                .findFirst();
        if (busy.isPresent())
            return Next.waiting(
                    Activity.Queued,
                    "waiting for StatefulSetChange " + busy.get().name());
        if (set.live() == null || !set.present().terminating()) return Next.IDLE;
        return Next.waiting(
                Activity.StatefulSetTerminating,
                "the StatefulSet is being deleted; it is created again once it has gone");
    }
}
