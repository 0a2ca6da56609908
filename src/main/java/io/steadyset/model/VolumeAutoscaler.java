package io.steadyset.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.AutoscalerSpec;
import io.steadyset.api.AutoscalerStatus;

/** Grows the claims of some StatefulSets before they fill. */
public record VolumeAutoscaler(ObjectNode json) implements Resource {
    @Override
    public Kind kind() {
        return Kind.AUTOSCALER;
    }

    public AutoscalerSpec readSpec() {
        return Specs.read(spec(), AutoscalerSpec.class);
    }

    @Override
    public AutoscalerStatus readStatus() {
        return StoredStatus.of(this, AutoscalerStatus.class).read();
    }
}
