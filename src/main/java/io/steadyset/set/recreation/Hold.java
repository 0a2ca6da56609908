package io.steadyset.set.recreation;

import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import java.util.Optional;

/** Why a set cannot be orphaned yet. The first that applies is shown to the user. */
enum Hold {
    GENERATION_NOT_OBSERVED("the StatefulSet controller has not seen the last change yet"),
    /** A pod adopted after the orphaning would be garbage-collected with the old set. */
    PODS_NOT_ADOPTED("the StatefulSet has not adopted all its pods yet"),
    /** A new set takes its update revision as current, so a pod below the partition would come back on the new template. */
    PARTITIONED_ROLLOUT("a partitioned rollout is under way"),

    /** The set would stay terminating, and replace no pod, for as long as the finalizer's owner likes. */
    FINALIZERS("it has finalizers");

    final String sentence;

    Hold(String sentence) {
        this.sentence = sentence;
    }

    static Optional<Hold> on(LiveSet set, Snapshot snapshot) {
        if (!set.observed()) return Optional.of(GENERATION_NOT_OBSERVED);
        if (!snapshot.ownsAllPods()) return Optional.of(PODS_NOT_ADOPTED);
        if (set.setSpec().partition() > 0 && set.midRollout()) return Optional.of(PARTITIONED_ROLLOUT);
        if (!set.foreignFinalizers().isEmpty()
                && !set.annotation(Keys.AWAIT_FINALIZERS).equals("true")) return Optional.of(FINALIZERS);
        return Optional.empty();
    }

    /**
     * A new set takes its update revision as current, after which a bad one could not be contained. So a recreate waits for
     * a rollout, unless it may be what that rollout needs to end.
     */
    static boolean followsRollout(LiveSet set, Snapshot snapshot, SetSpec target) {
        SetSpec live = set.setSpec();
        boolean mayCure = !live.template().equals(target.template())
                || live.ordered() != target.ordered()
                || !live.serviceName().equals(target.serviceName())
                || !snapshot.claimsOf(live).stream().allMatch(Claim::bound);
        return !mayCure
                && set.midRollout()
                && snapshot.standingPods()
                        .anyMatch(pod ->
                                live.rolls(pod.ordinal()) && !pod.revision().equals(set.updateRevision()));
    }
}
