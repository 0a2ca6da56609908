package io.steadyset.set.recreation;

import io.steadyset.api.Activity;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.LiveSet;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** Removes the marks of a recreate that is no longer under way: those that a backup has brought back, or whose removal was refused. */
public final class Leftovers {
    private Leftovers() {}

    public static Next run(ManagedSet set, Step step) {
        LiveSet live = set.live();
        if (live == null || !set.isOursToRepair()) return Next.IDLE;
        if (live.midRecreate()) {
            StatefulSetDependent.follow(set, step);
            return Next.acted(Activity.Updating, "removing the marks of an earlier recreate");
        }
        return set.status().leftovers == null ? Next.IDLE : new Surroundings(set, step, live).sweep();
    }
}
