package io.steadyset.plan;

import io.steadyset.api.Options;
import io.steadyset.api.Status;

/**
 * What a resource asks for.
 *
 * @param spec its StatefulSet fields as the API server would store them
 * @param status what earlier passes recorded
 */
public record Desired(Stored resource, SetSpec spec, Status status) {

    public Options options() {
        return new Options(resource.spec());
    }

    /** False when the count is left to whoever scales the StatefulSet. */
    public boolean setsReplicas() {
        return resource.spec().hasNonNull("replicas");
    }
}
