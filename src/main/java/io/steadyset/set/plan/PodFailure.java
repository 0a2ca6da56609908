package io.steadyset.set.plan;

import io.steadyset.api.Reason;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;

/** What is wrong with one pod. */
public record PodFailure(String pod, Problem problem) {
    public boolean zombie() {
        return problem.reason() == Reason.ZombiePods;
    }

    /** Whether it speaks against the set's newest template. A pod that cannot be created would be on it. */
    public boolean blames(LiveSet set, Snapshot snapshot) {
        return set.observed()
                && problem.reason() != Reason.PodsNotStopping
                && problem.reason() != Reason.PodNameTaken
                && snapshot.pod(pod)
                        .map(found -> found.revision().equals(set.updateRevision()))
                        .orElse(true);
    }
}
