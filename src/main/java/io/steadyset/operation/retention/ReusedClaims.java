package io.steadyset.operation.retention;

import io.steadyset.model.Claim;
import io.steadyset.model.LiveSet;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.operation.drain.DrainMark;
import io.steadyset.plan.Ownership;
import java.util.List;

/** Before any scale-up is written: a claim that will be used again is no longer drained. */
public final class ReusedClaims implements Operation {
    @Override
    public Step next(View view) {
        List<Claim> staying = view.snapshot().claimsOf(view.target().setSpec()).stream()
                .filter(claim -> stays(view, claim.ordinal()))
                .toList();
        LiveSet set = view.set();
        boolean ours = set != null && Ownership.owns(view.resource(), set);
        return Step.begin()
                .write(DrainMark.where(staying, ""))
                .ifRefused(Step.stall("spec", ours ? Lock.ALL_BUT_EXPANSION : Lock.EVERYTHING));
    }

    /** Whether the plan still wants this ordinal. */
    static boolean stays(View view, int ordinal) {
        return view.target().setSpec().hasOrdinal(ordinal)
                && !view.plan().leaving().contains(ordinal);
    }
}
