package io.steadyset.owned.retention;

import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.DrainMark;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.List;

/** Clears the drain mark of each claim that will be used again, before any scale-up is written. */
public final class ReusedClaims {
    private ReusedClaims() {}

    public static Next run(ManagedSet set, Step step) {
        List<Claim> staying = set.snapshot().claimsOf(set.target().setSpec()).stream()
                .filter(claim -> stays(set, claim.ordinal()))
                .toList();
        try {
            step.write(DrainMark.where(staying, ""));
            return Next.IDLE;
        } catch (ApiError e) {
            return step.stall(e, "spec", set.isOursToRepair() ? Lock.ALL_BUT_EXPANSION : Lock.EVERYTHING);
        }
    }

    /** Whether the plan still wants this ordinal. */
    static boolean stays(ManagedSet set, int ordinal) {
        return set.target().setSpec().hasOrdinal(ordinal)
                && !set.plan().leaving().contains(ordinal);
    }
}
