package io.steadyset.plan;

import io.steadyset.api.Options;
import io.steadyset.api.Status;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * What a resource asks for.
 *
 * @param spec its StatefulSet fields as the API server would store them
 * @param status what earlier reconciles recorded
 * @param change set if it is a StatefulSetChange, which owns nothing
 */
public record Desired(
        Stored resource,
        SetSpec spec,
        Status status,
        @Nullable ChangeRequest change) {

    /** How kubectl names it. */
    public String reference() {
        return change != null ? "stschange " + change.name() : "steadyset " + resource.name();
    }

    public Options options() {
        return new Options(resource.spec());
    }

    /** Whether it stands in for a SteadySet that had created the set, as after {@code kubectl replace --force --cascade=orphan}. */
    boolean succeedsCreator() {
        return status.origin == Status.Origin.Created && status.lastKnown == null;
    }

    /** False when the count is left to whoever scales the StatefulSet. */
    public boolean setsReplicas() {
        return resource.spec().hasNonNull("replicas");
    }
}
