package io.steadyset.operation.retention;

import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A set that had a retention policy of Delete leaves owner references through which the garbage collector would take its claims. */
public final class ClaimOwners {
    private ClaimOwners() {}

    /** Call only once the set says Retain, or its controller puts them back. */
    public static void strip(Api api, Snapshot snapshot, LiveSet set) {
        Set<String> owners = Stream.concat(
                        Stream.of(set.uid()), snapshot.pods().stream().map(Pod::uid))
                .collect(Collectors.toSet());
        for (Claim claim : snapshot.claims()) {
            if (owners.stream().anyMatch(claim::ownedBy))
                Dependents.write(
                        api, Target.metadata(Kind.CLAIM, claim, "ownerReferences", claim.ownersWithout(owners)));
        }
    }
}
