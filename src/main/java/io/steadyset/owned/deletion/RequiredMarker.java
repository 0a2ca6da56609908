package io.steadyset.owned.deletion;

import io.steadyset.api.Retention;
import io.steadyset.model.ApiError;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** The {@link OrphanMarker} is not optional where claims would go with the SteadySet, or before the set is absent for a recreate. */
public final class RequiredMarker {
    private RequiredMarker() {}

    public static Next run(ManagedSet set, Step step) {
        boolean deletesClaims = set.options().retention().deletes(Retention.When.whenDeleted);
        try {
            OrphanMarker marker = new OrphanMarker(set, step);
            return deletesClaims || (set.recreates() && !marker.isSeen()) ? marker.require() : Next.IDLE;
        } catch (ApiError e) {
            return step.stall(e, "spec", deletesClaims ? Lock.ALL_BUT_EXPANSION : Lock.RECREATE);
        }
    }
}
