package io.steadyset.owned.retention;

import io.steadyset.api.EventReason;
import io.steadyset.api.LastKnownSet;
import io.steadyset.api.Retention;
import io.steadyset.model.Claim;
import io.steadyset.model.Names;
import io.steadyset.model.SetSpec;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.List;

/** Applies whenDeleted, once the set and its pods have gone. */
public final class WhenDeleted {
    private WhenDeleted() {}

    public static Next run(ManagedSet set, Step step) {
        LastKnownSet lastKnown = set.owner().status().lastKnown;
        if (lastKnown == null || !set.options().retention().deletes(Retention.When.whenDeleted)) return Next.IDLE;
        List<Claim> claims = set.snapshot().claimsOf(SetSpec.last(lastKnown));
        List<Claim> deleted = new ClaimDeletion(set, step).among(claims, Retention.When.whenDeleted);
        List<String> kept = claims.stream()
                .filter(claim -> !claim.terminating() && !deleted.contains(claim))
                .map(Claim::name)
                .toList();
        if (!kept.isEmpty())
            step.announce(
                    EventReason.ClaimsKept,
                    Names.few(kept)
                            + " stay, because their pods were not drained, a pod still mounts them, or no pod of the set mounted them under this policy. Delete them by hand once their data is safe.");
        return Next.IDLE;
    }
}
