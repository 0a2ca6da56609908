package io.steadyset.operation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Target;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a step has been answered so far.
 *
 * @param landed each write that was made, with the object as the server then had it
 * @param refused those that failed, where the step has gone on
 * @param reply empty until the pod has answered the step's call
 * @param at the time after all that, for a pause that must not begin before it
 */
public record Answers(Map<Target, ObjectNode> landed, Set<Target> refused, Optional<Reply> reply, Instant at) {
    public LiveSet setAfter(Target write) {
        return new LiveSet(requireNonNull(landed.get(write)));
    }
}
