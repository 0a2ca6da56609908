package io.steadyset.owned.retention;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Retention;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Deletable;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Records on each claim that a pod of the set mounts which policies may delete the claim. Kubernetes gives a claim its owner
 * reference at the same moment, so a later edit of the policy reaches the same claims here as there. This goes on during a
 * pause, since the user may scale the set meanwhile.
 */
public record Evidence(ManagedSet set, Step step, LiveSet live) {

    public static Next run(ManagedSet set, Step step) {
        LiveSet live = set.live();
        // During a pause, a pod that was told to drain is told to stay first.
        if (live == null || (set.goal() == Goal.KEEP && (set.status().drain != null || !set.isOursToRepair())))
            return Next.IDLE;
        boolean marked = false;
        for (Claim claim : set.snapshot().claimsOf(live.setSpec())) marked |= new Evidence(set, step, live).mark(claim);
        if (!marked) return Next.IDLE;
        return set.goal() == Goal.DELETE
                ? Next.acted(Activity.Deleting, "marking the claims")
                : Next.acted(
                        set.goal() == Goal.KEEP ? Activity.Paused : Activity.Updating,
                        "marking the claims for their retention policy");
    }

    /** Returns whether the claim has changed. */
    private boolean mark(Claim claim) {
        Stored resource = set.resource();
        List<Retention.When> before = Deletable.policies(resource, claim);
        List<Retention.When> policies = policies(claim, before);
        if (policies.equals(before) || claim.terminating()) return false;
        Optional<ApiError> refusal = step.tryWrite(
                Write.annotation(Kind.CLAIM, claim, Keys.DELETABLE, Deletable.text(resource, claim, policies)));
        if (refusal.isPresent() && !resource.terminating()) {
            // A claim that lacks evidence is kept, so nothing has to wait.
            // A claim with outdated evidence might be deleted.
            if (!policies.containsAll(before)) throw refusal.get();
            step.report(refusal.get().problem(SetSpec.RETENTION));
        }
        return refusal.isEmpty();
    }

    private List<Retention.When> policies(Claim claim, List<Retention.When> before) {
        List<Retention.When> deleting = Stream.of(Retention.When.values())
                .filter(set.options().retention()::deletes)
                .toList();
        Optional<Pod> pod = set.snapshot().podMounting(claim);
        if (pod.filter(found -> found.ownedBy(live.uid())).isPresent()) return deleting;
        boolean goesWithoutPod = pod.isEmpty()
                && live.setSpec().hasOrdinal(claim.ordinal())
                && set.goal() == Goal.FOLLOW_PLAN
                && !ReusedClaims.stays(set, claim.ordinal());
        // Evidence lapses with its policy, also on a claim that no pod mounts any more.
        return before.stream()
                .filter(policy -> deleting.contains(policy) && !(goesWithoutPod && policy == Retention.When.whenScaled))
                .toList();
    }
}
