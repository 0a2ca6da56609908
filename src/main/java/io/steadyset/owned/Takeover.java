package io.steadyset.owned;

import io.steadyset.api.Activity;
import io.steadyset.api.Change;
import io.steadyset.api.EventReason;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** Makes an existing StatefulSet the SteadySet's. */
final class Takeover {
    private Takeover() {}

    static Next run(ManagedSet set, Step step) {
        if (set.live() == null || !set.plan().has(Change.Method.TakeOver)) return Next.IDLE;
        step.storeIntent();
        StatefulSetDependent.follow(set, step);
        step.announceNow(
                EventReason.TakenOver, "Took over StatefulSet " + set.name().name());
        return Next.acted(Activity.TakingOver, "taking over the StatefulSet");
    }
}
