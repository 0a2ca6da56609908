package io.steadyset.operation.retention;

import io.steadyset.api.LastKnownSet;
import io.steadyset.model.Claim;
import io.steadyset.model.Deletable;
import io.steadyset.model.Names;
import io.steadyset.model.SetSpec;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.util.List;

/** Applies whenDeleted, once the set and its pods have gone. */
public final class WhenDeleted implements Operation {
    @Override
    public Step next(View view) {
        LastKnownSet lastKnown = view.status().lastKnown;
        if (lastKnown == null || !view.options().deletesClaims(Deletable.WHEN_DELETED)) return Step.IDLE;
        List<Claim> claims = view.snapshot().claimsOf(SetSpec.last(lastKnown));
        ClaimDeletion deletion = ClaimDeletion.among(view, claims, Deletable.WHEN_DELETED);
        List<String> kept = claims.stream()
                .filter(claim -> !claim.terminating() && !deletion.deleted().contains(claim))
                .map(Claim::name)
                .toList();
        if (kept.isEmpty()) return deletion.step();
        return deletion.step()
                .warn(
                        "ClaimsKept",
                        Names.few(kept)
                                + " stay, because their pods were not drained, a pod still mounts them, or none of the set's did under this policy. Delete them by hand once their data is safe.");
    }
}
