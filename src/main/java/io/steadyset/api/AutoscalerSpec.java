package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * A VolumeAutoscaler's spec. The CRD fills in its defaults.
 *
 * @param selector a label selector
 * @param volumes claim templates; empty for all
 */
@RegisterForReflection
public record AutoscalerSpec(
        ObjectNode selector,
        List<String> volumes,
        String maxSize,
        int usedPercent,
        String horizon,
        int growPercent,
        String cooldown,
        Mode mode) {
    public enum Mode {
        Grow,
        @JsonEnumDefaultValue
        Recommend
    }

    public AutoscalerSpec {
        volumes = requireNonNullElse(volumes, List.of());
    }
}
