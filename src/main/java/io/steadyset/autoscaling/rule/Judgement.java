package io.steadyset.autoscaling.rule;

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
        /** The claim's pod is new, and the kubelet has not measured the claim yet. */
        Measuring,
        /** The last growth does not show in the file system yet. */
        Growing,
        Cooldown,
        /** Only a Job can measure the claim: its kubelet cannot be verified, or reports nothing because the pod keeps crashing. */
        Probe
    }

    /** @param least what to ask for if the whole step is refused, as by a quota */
    record Grow(Size to, GrowthCause cause, Size least) implements Judgement {
        public Grow(Size to, GrowthCause cause) {
            this(to, cause, to);
        }
    }

    /**
     * The last growth is to be cut down to this size.
     *
     * @param otherwise for a cluster that takes no request back
     */
    record Lower(Size to, Problem otherwise) implements Judgement {}

    record Stall(Problem problem) implements Judgement {}
}
