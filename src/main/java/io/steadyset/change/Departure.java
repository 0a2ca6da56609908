package io.steadyset.change;

import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.LiveSet;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** Leaves the set a {@link PlainSet}: first with the user's update strategy, and then with no mark of the operator's. */
final class Departure {
    private Departure() {}

    static Next run(ManagedSet set, Step step) {
        LiveSet live = StatefulSetDependent.follow(set, step);
        if (set.status().rollout != null) {
            set.status().rollout = null;
            StatefulSetDependent.follow(set.withLive(live), step);
        }
        return Next.IDLE;
    }
}
