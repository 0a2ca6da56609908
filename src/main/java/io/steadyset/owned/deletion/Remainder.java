package io.steadyset.owned.deletion;

import io.steadyset.dependent.ServicesDependent;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** The last of a deletion: the Services go the way of the set, and the orphan marker goes. */
public final class Remainder {
    private Remainder() {}

    public static Next run(ManagedSet set, Step step) {
        step.write(ServicesDependent.INSTANCE.writes(set));
        new OrphanMarker(set, step).remove(set.resource().uid());
        return Next.IDLE;
    }
}
