package io.steadyset.owned.retention;

import io.steadyset.api.Activity;
import io.steadyset.api.LastKnownSet;
import io.steadyset.api.Retention;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.SetSpec;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.List;

/** Applies whenScaled, to the ordinals that the set has had under this SteadySet. */
public final class WhenScaled {
    private WhenScaled() {}

    public static Next run(ManagedSet set, Step step) {
        LastKnownSet lastKnown = set.owner().status().lastKnown;
        if (set.live() == null
                || lastKnown == null
                || !set.options().retention().deletes(Retention.When.whenScaled)) return Next.IDLE;
        SetSpec spec = set.present().setSpec();
        List<Claim> left = set.snapshot().claimsOf(spec).stream()
                .filter(claim -> lastKnown.covered(claim.ordinal())
                        && !spec.hasOrdinal(claim.ordinal())
                        && !set.target().setSpec().hasOrdinal(claim.ordinal())
                        && set.snapshot().podMounting(claim).isEmpty())
                .toList();
        try {
            return new ClaimDeletion(set, step)
                            .among(left, Retention.When.whenScaled)
                            .isEmpty()
                    ? Next.IDLE
                    : Next.acted(Activity.ScalingDown, "deleting claims");
        } catch (ApiError e) {
            return step.stall(e, SetSpec.RETENTION, Lock.NOTHING);
        }
    }
}
