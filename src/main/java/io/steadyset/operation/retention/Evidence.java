package io.steadyset.operation.retention;

import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Deletable;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.Ownership;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Records on each claim that a pod of the set mounts which policies may delete it. That is when Kubernetes gives a claim
 * its owner reference, so a later edit of the policy reaches no claim that it would not reach there. It goes on during a
 * pause, since the user may scale the set meanwhile.
 */
public final class Evidence implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        boolean paused = view.goal() instanceof Goal.Paused;
        // A pod that was told to drain is told to stay first.
        if (set == null || (paused && (view.status().drain != null || !Ownership.owns(view.resource(), set))))
            return Step.IDLE;
        Step marked = view.goal() instanceof Goal.Delete
                ? Step.begin().acted("Deleting", "marking the claims")
                : Step.begin().acted(paused ? "Paused" : "Updating", "marking the claims for their retention policy");
        return Step.all(view.snapshot().claimsOf(set.setSpec()).stream().map(claim -> mark(view, set, claim)))
                .onAnswers(answers -> answers.landed().isEmpty() ? Step.IDLE : marked);
    }

    private static Step mark(View view, LiveSet set, Claim claim) {
        Stored resource = view.resource();
        List<String> before = Deletable.policies(resource, claim);
        List<String> policies = policies(view, set, claim, before);
        if (policies.equals(before) || claim.terminating()) return Step.IDLE;
        Step write = Step.begin()
                .write(Target.annotation(Kind.CLAIM, claim, Keys.DELETABLE, Deletable.text(resource, claim, policies)));
        if (resource.terminating()) return write.ifRefused(error -> Step.IDLE);
        // Without its evidence the claim is kept, and nothing else has to wait. With outdated evidence it might not be.
        return policies.containsAll(before)
                ? write.ifRefused(error -> Step.begin().report(error.problem(SetSpec.RETENTION)))
                : write;
    }

    private static List<String> policies(View view, LiveSet set, Claim claim, List<String> before) {
        List<String> deleting = Stream.of(Deletable.WHEN_DELETED, Deletable.WHEN_SCALED)
                .filter(view.options()::deletesClaims)
                .toList();
        Optional<Pod> pod = view.snapshot().podMounting(claim);
        if (pod.filter(found -> found.ownedBy(set.uid())).isPresent()) return deleting;
        boolean goesWithoutPod = pod.isEmpty()
                && set.setSpec().hasOrdinal(claim.ordinal())
                && view.goal() instanceof Goal.Follow
                && !ReusedClaims.stays(view, claim.ordinal());
        // Evidence lapses with its policy, also on a claim that no pod mounts any more.
        return before.stream()
                .filter(policy ->
                        deleting.contains(policy) && !(goesWithoutPod && policy.equals(Deletable.WHEN_SCALED)))
                .toList();
    }
}
