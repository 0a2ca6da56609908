package io.steadyset.set.disruption;

import io.steadyset.api.Activity;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Progress;
import io.steadyset.step.Step;
import java.util.Optional;

/**
 * A set whose pods lack a volume brings no pod back above the first of them. So the window and the turn are waited for before the
 * recreate that adds a claim template, and from then on every member has begun.
 */
public final class AddedVolume {
    private AddedVolume() {}

    /** Empty if the recreate may begin. */
    public static Optional<Progress> await(ManagedSet set, Step step) {
        if (!set.recreates()
                || set.plan().pods().replace().isEmpty()
                || set.snapshot()
                        .standingPods()
                        .noneMatch(pod -> pod.lacksClaimOf(set.target().setSpec()))) return Optional.empty();
        boolean hurried = set.snapshot().standingPods().anyMatch(pod -> pod.hurried(set.present()));
        return (hurried
                        ? Optional.<Stop.Obstacle>empty()
                        : StopCondition.shutWindow(set.options().restarts(), step.now()))
                .or(() -> StopCondition.noTurn(step, hurried))
                .map(obstacle ->
                        obstacle.await(Activity.Recreating, "adding a volume").shown());
    }
}
