package io.steadyset.operation.retention;

import io.steadyset.api.LastKnownSet;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.operation.drain.Drain;
import io.steadyset.operation.drain.DrainMark;

/** A pod that has restarted since its drain may have taken new data, and so may one that the set is slow to stop. */
public final class OutdatedDrains implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        LastKnownSet lastKnown = view.status().lastKnown;
        if (view.goal() instanceof Goal.Delete)
            return lastKnown == null ? Step.IDLE : keep(view, SetSpec.last(lastKnown), false);
        if (set == null) return Step.IDLE;
        boolean lingers = set.observed()
                && Drain.holdingUp(set.setSpec(), view.snapshot(), "").isPresent();
        return keep(view, set.setSpec(), lingers);
    }

    private static Step keep(View view, SetSpec spec, boolean lingers) {
        Stored resource = view.resource();
        return Step.all(view.snapshot().claimsOf(spec).stream()
                        .filter(claim -> DrainMark.isDrained(claim, resource)
                                && view.snapshot()
                                        .podMounting(claim)
                                        .filter(pod -> !DrainMark.drained(resource, pod)
                                                        .equals(DrainMark.of(claim))
                                                || (lingers && !pod.terminating() && !spec.hasOrdinal(pod.ordinal())))
                                        .isPresent())
                        .map(claim -> ClaimDeletion.keep(claim, ClaimDeletion.UNDRAINED)))
                .ifRefused(Step.stall("spec", Lock.ALL_BUT_EXPANSION));
    }
}
