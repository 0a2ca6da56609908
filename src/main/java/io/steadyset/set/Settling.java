package io.steadyset.set;

import io.steadyset.api.Activity;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.step.Progress;
import java.time.Duration;
import java.util.List;

/** What the StatefulSet controller and the pods still have to do once the set is as it should be. */
public final class Settling {
    private Settling() {}

    public static Progress of(LiveSet set, Snapshot snapshot) {
        SetSpec spec = set.setSpec();
        if (!set.observed() || !snapshot.ownsAllPods())
            return waiting(Activity.Updating, "waiting for the StatefulSet controller");
        List<String> outdated = outdated(set, snapshot);
        if (!outdated.isEmpty()) return waiting(Activity.RollingUpdate, Names.few(outdated) + " still to be replaced");
        List<String> resizing = resizing(snapshot);
        if (!resizing.isEmpty())
            return Progress.waiting(Activity.UpdatingInPlace, "waiting for the node to resize " + Names.few(resizing));
        List<String> surplus = snapshot.pods().stream()
                .filter(pod -> !spec.hasOrdinal(pod.ordinal()))
                .map(Pod::name)
                .toList();
        if (!surplus.isEmpty()) return waiting(Activity.ScalingDown, Names.few(surplus) + " still to be stopped");
        long ready = snapshot.pods().stream().filter(Pod::ready).count();
        if (ready < spec.replicas())
            return waiting(Activity.PodsNotReady, ready + " of " + Names.count(spec.replicas(), "pod") + " ready");
        if (set.count("availableReplicas") < spec.replicas())
            return waiting(Activity.PodsNotReady, "waiting for the pods to count as available");
        return Progress.SETTLED;
    }

    /** Whether every pod that the update strategy replaces has been replaced, healthy or not. */
    public static boolean rolledOut(LiveSet set, Snapshot snapshot) {
        return set.observed()
                && outdated(set, snapshot).isEmpty()
                && resizing(snapshot).isEmpty();
    }

    private static List<String> resizing(Snapshot snapshot) {
        return snapshot.pods().stream().filter(Pod::resizing).map(Pod::name).toList();
    }

    private static List<String> outdated(LiveSet set, Snapshot snapshot) {
        return snapshot.pods().stream()
                .filter(pod ->
                        set.setSpec().rolls(pod.ordinal()) && !pod.revision().equals(set.updateRevision()))
                .map(Pod::name)
                .toList();
    }

    /** Watches report all of this, so the timer is only a safety net. */
    private static Progress waiting(Activity reason, String message) {
        return new Progress(reason, message, Duration.ofMinutes(1));
    }
}
