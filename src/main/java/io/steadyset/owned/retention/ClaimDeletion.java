package io.steadyset.owned.retention;

import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.Retention;
import io.steadyset.model.Claim;
import io.steadyset.model.Deletable;
import io.steadyset.model.DrainMark;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * The only place where a retention policy deletes claims. A claim goes only if all of this holds:
 *
 * <ul>
 *   <li>The policy says Delete, and the claim is {@link Deletable} by that policy.
 *   <li>No pod mounts the claim, and no migration is moving it.
 *   <li>The claim is not marked to be kept. Where there is a drain, it is marked as drained.
 * </ul>
 */
record ClaimDeletion(ManagedSet set, Step step) {
    static final String UNDRAINED = "its pod stopped without being drained";

    /** Returns the claims that it has deleted. */
    List<Claim> among(List<Claim> claims, Retention.When policy) {
        Stored resource = set.resource();
        List<Claim> free = new ArrayList<>();
        for (Claim claim : claims) {
            if (claim.terminating() || claim.migrating() || DrainMark.of(claim).equals(DrainMark.KEEP)) continue;
            if (!Deletable.policies(resource, claim).contains(policy)) {
                if (policy == Retention.When.whenScaled)
                    keep(claim, "no pod of the set mounted this very claim while whenScaled was Delete");
            } else if (set.options().drain() != null && claim.bound() && !DrainMark.isDrained(claim, resource))
                keep(claim, UNDRAINED);
            else free.add(claim);
        }
        if (free.isEmpty()) return free;
        // Any pod may mount a claim, and a claim that is deleted in use goes when that pod does.
        List<Pod> pods = step.cluster().list(Kind.POD, resource.namespace(), "").stream()
                .map(Pod::new)
                .filter(pod -> !pod.finished() && pod.label(Keys.USAGE_PROBE).isEmpty())
                .toList();
        free.removeIf(claim -> pods.stream().anyMatch(pod -> pod.mounts(claim.name())));
        for (Claim claim : free) {
            step.write(Write.deletionIfUnchanged(Kind.CLAIM, claim));
            step.announceNow(
                    EventReason.ClaimDeleted,
                    "Deleted " + claim.name() + ", as persistentVolumeClaimRetentionPolicy says");
        }
        return free;
    }

    void keep(Claim claim, String why) {
        step.write(DrainMark.where(List.of(claim), DrainMark.KEEP));
        step.announceNow(
                EventReason.ClaimsKept,
                claim.name() + " stays, because " + why + ". Delete it by hand once its data is safe.");
    }
}
