package io.steadyset.set.engine;

import io.steadyset.dependent.Workflow;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.set.endpoints.Publisher;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

/**
 * What the {@link Engine} gets from the process that runs it.
 *
 * @param resizeDeadline how long a storage driver may take before the user is told
 * @param publisher brings a set's EndpointSlices up to date
 */
public record Equipment(
        Workflow workflow,
        SetMemory memory,
        Duration resizeDeadline,
        BiFunction<LiveSet, List<Pod>, Publisher.Result> publisher) {

    /** For one reconcile outside the operator. */
    public static Equipment standalone(Duration resizeDeadline) {
        return new Equipment(
                Workflow.WITHOUT_SDK, new SetMemory(), resizeDeadline, (set, pods) -> Publisher.Result.NOTHING);
    }
}
