package io.steadyset.owned.retention;

import io.steadyset.api.LastKnownSet;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.DrainMark;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.Outages;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** Keeps the claims of a drained pod that may have taken new data: it has restarted since its drain, or the set is slow to stop it. */
public final class OutdatedDrains {
    private OutdatedDrains() {}

    public static Next run(ManagedSet set, Step step) {
        LastKnownSet lastKnown = set.owner().status().lastKnown;
        if (set.goal() == Goal.DELETE)
            return lastKnown == null ? Next.IDLE : keep(set, step, SetSpec.last(lastKnown), false);
        if (set.live() == null) return Next.IDLE;
        Outages outages = Outages.of(set.snapshot(), step.now());
        return keep(
                set,
                step,
                set.present().setSpec(),
                set.present().observed() && outages.all().stream().anyMatch(outages::blocksScaleDown));
    }

    private static Next keep(ManagedSet set, Step step, SetSpec spec, boolean lingers) {
        Stored resource = set.resource();
        try {
            for (Claim claim : set.snapshot().claimsOf(spec)) {
                if (DrainMark.isDrained(claim, resource)
                        && set.snapshot()
                                .podMounting(claim)
                                .filter(pod -> !DrainMark.drained(resource, pod).equals(DrainMark.of(claim))
                                        || (lingers && !pod.terminating() && !spec.hasOrdinal(pod.ordinal())))
                                .isPresent()) new ClaimDeletion(set, step).keep(claim, ClaimDeletion.UNDRAINED);
            }
            return Next.IDLE;
        } catch (ApiError e) {
            return step.stall(e, "spec", Lock.ALL_BUT_EXPANSION);
        }
    }
}
