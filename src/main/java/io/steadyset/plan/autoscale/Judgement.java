package io.steadyset.plan.autoscale;

import io.steadyset.api.GrowthCause;
import io.steadyset.model.Problem;
import io.steadyset.model.Size;

/** What is to become of one claim. It holds no usage, so it is the same for as long as there is nothing new to do or to say. */
public sealed interface Judgement {
    enum Waits implements Judgement {
        /** Nothing is needed. */
        Fine,
        /** This process has yet to ask for its usage. */
        NotAsked,
        /** Its pod is new, and the kubelet has yet to measure it. */
        Measuring,
        /** The last growth does not show in the file system yet. */
        Growing,
        Cooldown,
        /** Its pod keeps crashing, so the kubelet reports nothing unless another pod mounts the claim. */
        Probe
    }

    record Grow(Size to, GrowthCause cause) implements Judgement {}

    record Stall(Problem problem) implements Judgement {}
}
