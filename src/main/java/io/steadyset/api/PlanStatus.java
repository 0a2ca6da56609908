package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * The plan that is being carried out, or else the last one.
 *
 * @param serial counts this resource's plans, which is what keeps an id from being used twice
 * @param digest identifies the spec that the plan was made for
 */
@RegisterForReflection
public record PlanStatus(String id, long serial, String digest, boolean done, int restarts, List<Change> changes) {
    public PlanStatus finished() {
        return new PlanStatus(id, serial, digest, true, restarts, changes);
    }
}
