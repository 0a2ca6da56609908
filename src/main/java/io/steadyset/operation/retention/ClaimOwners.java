package io.steadyset.operation.retention;

import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Target;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A set that had a retention policy of Delete leaves owner references through which the garbage collector would take its claims. */
public final class ClaimOwners implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        if (set == null) return Step.IDLE;
        // Until the set says Retain, its controller would put them back.
        if (view.goal() instanceof Goal.Follow
                && !(set.observed()
                        && set.spec()
                                .path(SetSpec.RETENTION)
                                .equals(view.target().spec().path(SetSpec.RETENTION)))) return Step.IDLE;
        Set<String> owners = Stream.concat(
                        Stream.of(set.uid()), view.snapshot().pods().stream().map(Pod::uid))
                .collect(Collectors.toSet());
        return Step.begin()
                .write(view.snapshot().claims().stream()
                        .filter(claim -> owners.stream().anyMatch(claim::ownedBy))
                        .map(claim ->
                                Target.metadata(Kind.CLAIM, claim, "ownerReferences", claim.ownersWithout(owners)))
                        .toList())
                .ifRefused(Step.stall("spec", Lock.ALL_BUT_EXPANSION));
    }
}
