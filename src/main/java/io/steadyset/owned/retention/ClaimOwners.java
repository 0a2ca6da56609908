package io.steadyset.owned.retention;

import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Write;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes the owner references that a set with a retention policy of Delete has left. The garbage collector would delete the claims by them. */
public final class ClaimOwners {
    private ClaimOwners() {}

    public static Next run(ManagedSet set, Step step) {
        LiveSet live = set.live();
        if (live == null) return Next.IDLE;
        // Until the set says Retain, its controller would put the references back.
        if (set.goal() == Goal.FOLLOW_PLAN
                && !(live.observed()
                        && live.spec()
                                .path(SetSpec.RETENTION)
                                .equals(set.target().spec().path(SetSpec.RETENTION)))) return Next.IDLE;
        Set<String> owners = Stream.concat(
                        Stream.of(live.uid()), set.snapshot().pods().stream().map(Pod::uid))
                .collect(Collectors.toSet());
        try {
            step.write(set.snapshot().claims().stream()
                    .filter(claim -> owners.stream().anyMatch(claim::ownedBy))
                    .map(claim -> Write.metadataIfUnchanged(
                            Kind.CLAIM, claim, "ownerReferences", claim.ownersWithout(owners)))
                    .toList());
            return Next.IDLE;
        } catch (ApiError e) {
            return step.stall(e, "spec", Lock.ALL_BUT_EXPANSION);
        }
    }
}
