package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Progress of replacing a StatefulSet around its pods.
 *
 * @param changes the spec fields that the replacement has instead of the old set's; null removes one
 * @param uid the old set's
 * @param pods the UID of each pod, by name, when the old set was recorded
 * @param finalizers the old set's own, which it may lose while it terminates
 * @param saved the old set as it was last seen, terminating
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public record RecreationStatus(
        Phase phase,
        String startedAt,
        Cause cause,
        ObjectNode changes,
        String uid,
        Map<String, String> pods,
        List<String> finalizers,
        @Nullable ObjectNode saved) {

    public enum Phase {
        Preparing,
        Orphaning,
        Creating,
        Adopting
    }

    /** From here on the recreate is finished before anything else is looked at. */
    public boolean committed() {
        return phase != Phase.Preparing;
    }

    public RecreationStatus in(Phase next) {
        return new RecreationStatus(next, startedAt, cause, changes, uid, pods, finalizers, saved);
    }

    public RecreationStatus saving(ObjectNode set) {
        return new RecreationStatus(phase, startedAt, cause, changes, uid, pods, finalizers, set);
    }

    public RecreationStatus withoutChanges() {
        return new RecreationStatus(phase, startedAt, Cause.Other, changes.objectNode(), uid, pods, finalizers, saved);
    }
}
