package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plan that is being carried out, or else the last one.
 *
 * @param serial counts this resource's plans, which is what keeps an id from being used twice
 * @param digest identifies the spec that the plan was made for
 * @param deselected the user's own objects that stop selecting the pods
 */
@RegisterForReflection
public record PlanStatus(
        String id,
        long serial,
        String digest,
        boolean done,
        int restarts,
        List<Change> changes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> deselected) {
    public PlanStatus finished() {
        return new PlanStatus(id, serial, digest, true, restarts, changes, deselected);
    }

    public PlanStatus deselecting(@Nullable List<String> objects) {
        return new PlanStatus(
                id, serial, digest, done, restarts, changes, objects == null || objects.isEmpty() ? null : objects);
    }
}
