package io.steadyset.set.disruption;

import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Optional;

/** Who has these claims, other than the member that they belong to and the operator's own Jobs. */
public record ClaimUsers(Cluster cluster, String namespace, String member, List<String> claims) {
    /** A pod that could write to one of the volumes. */
    public Optional<Pod> otherPod() {
        return cluster.list(Kind.POD, namespace, "!" + Keys.MIGRATION).stream()
                .map(Pod::new)
                .filter(pod -> !pod.finished() && isOther(pod))
                .findFirst();
    }

    /** An autoscaler's Job only reads. */
    public boolean isOther(Pod pod) {
        return !pod.name().equals(member)
                && pod.label(Keys.MIGRATION).isEmpty()
                && pod.label(Keys.USAGE_PROBE).isEmpty()
                && claims.stream().anyMatch(pod::mounts);
    }

    /** Such as a snapshot's. */
    public Optional<String> foreignFinalizer() {
        return claims.stream()
                .flatMap(name -> cluster.find(Kind.CLAIM, namespace, name).stream())
                .flatMap(claim -> claim.finalizers().stream()
                        .filter(name -> !name.equals(Claim.PROTECTION))
                        .map(name -> "the finalizer " + name + " on " + claim.name()))
                .findFirst();
    }
}
