package io.steadyset.operation.retention;

import io.steadyset.api.LastKnownSet;
import io.steadyset.model.Claim;
import io.steadyset.model.Deletable;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.util.List;

/** Applies whenScaled, to the ordinals that the set has had under this resource. */
public final class WhenScaled implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        LastKnownSet lastKnown = view.status().lastKnown;
        if (set == null || lastKnown == null || !view.options().deletesClaims(Deletable.WHEN_SCALED)) return Step.IDLE;
        List<Claim> left = view.snapshot().claimsOf(set.setSpec()).stream()
                .filter(claim -> lastKnown.covered(claim.ordinal())
                        && !set.setSpec().hasOrdinal(claim.ordinal())
                        && !view.target().setSpec().hasOrdinal(claim.ordinal())
                        && view.snapshot().podMounting(claim).isEmpty())
                .toList();
        ClaimDeletion deletion = ClaimDeletion.among(view, left, Deletable.WHEN_SCALED);
        Step step = deletion.step().ifRefused(Step.stall(SetSpec.RETENTION, Lock.NOTHING));
        return deletion.deleted().isEmpty() ? step : step.acted("ScalingDown", "deleting claims");
    }
}
