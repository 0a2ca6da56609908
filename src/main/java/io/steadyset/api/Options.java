package io.steadyset.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a SteadySet's spec adds to a StatefulSet's. The CRD's schema has checked the types. */
public record Options(JsonNode spec) {
    public static final Set<String> FIELDS = Set.of("paused", "deletionPolicy", "services", "expansion");

    public boolean paused() {
        return spec.path("paused").asBoolean();
    }

    /** Whether deleting the SteadySet deletes the StatefulSet. */
    public boolean deletesSet(Status.@Nullable Origin origin) {
        return spec.hasNonNull("deletionPolicy")
                ? spec.path("deletionPolicy").asText().equals("Delete")
                : origin == Status.Origin.Created;
    }

    public List<JsonNode> services() {
        return spec.path("services").valueStream().toList();
    }

    public BigDecimal maxGrowthFactor() {
        JsonNode factor = spec.at("/expansion/maxGrowthFactor");
        return factor.isNumber() ? factor.decimalValue() : BigDecimal.TEN;
    }
}
