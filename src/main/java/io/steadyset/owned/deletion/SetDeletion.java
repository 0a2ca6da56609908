package io.steadyset.owned.deletion;

import io.steadyset.api.Activity;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;

/** Deletes the StatefulSet once its pods are drained, and waits for the pods to go. */
public final class SetDeletion {
    private static final Next GOING = Next.waiting(Activity.Deleting, "waiting for the StatefulSet and its pods to go");
    private static final Duration ADOPTION = Duration.ofMinutes(1);

    private SetDeletion() {}

    public static Next run(ManagedSet set, Step step) {
        if (set.owner().status().lastKnown == null) return Next.IDLE;
        boolean standing = !StatefulSetDependent.isAsDesired(set);
        if (standing) {
            if (isAdopting(set, step.now()))
                return Next.waiting(Activity.Deleting, "waiting for the StatefulSet to adopt its pods");
            step.store();
            StatefulSetDependent.follow(set, step);
        }
        set.status().drain = null;
        // Pods that someone orphaned by hand do not go, and a pod on a lost node may never go. Their claims stay.
        return standing
                        || set.snapshot().pods().stream()
                                .anyMatch(
                                        pod -> (pod.terminating() || pod.controlled()) && !pod.failsToStop(step.now()))
                ? GOING
                : Next.IDLE;
    }

    /** A set that has just been created around running pods would leave them behind. */
    private static boolean isAdopting(ManagedSet set, Instant now) {
        return !set.present().observed()
                && now.isBefore(set.present().created().plus(ADOPTION))
                && set.snapshot().standingPods().anyMatch(pod -> !pod.controlled());
    }
}
