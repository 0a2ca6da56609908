package io.steadyset.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a SteadySet's spec adds to a StatefulSet's. The CRD's schema has checked the types. */
public record Options(JsonNode spec) {
    public static final Set<String> FIELDS =
            Set.of("paused", "deletionPolicy", "services", "expansion", "restarts", "dataVolume", "drain", "health");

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

    public boolean manualRestarts() {
        return spec.at("/restarts/policy").asText().equals("Manual");
    }

    /** In a listed name, {@code *} stands for any text. The annotation of a rollout restart always restarts. */
    public boolean annotatesInPlace(String key) {
        return !key.equals(Keys.RESTARTED_AT)
                && spec.at("/restarts/inPlaceAnnotations")
                        .valueStream()
                        .anyMatch(glob -> key.matches(Stream.of(glob.asText().split("\\*", -1))
                                .map(Pattern::quote)
                                .collect(Collectors.joining(".*"))));
    }

    /** A label selector. */
    public Optional<JsonNode> lastPods() {
        return Optional.of(spec.at("/restarts/lastPods")).filter(JsonNode::isObject);
    }

    public Optional<DrainOptions> drain() {
        return Optional.of(spec.path("drain")).filter(JsonNode::isObject).map(DrainOptions::new);
    }

    public HealthOptions health() {
        return new HealthOptions(spec.path("health"));
    }

    /** @param when whenScaled or whenDeleted */
    public boolean deletesClaims(String when) {
        return spec.path("persistentVolumeClaimRetentionPolicy")
                .path(when)
                .asText()
                .equals("Delete");
    }

    /** Such as 90s or 1h30m. */
    public static Duration duration(String text) {
        return Duration.parse("PT" + text);
    }
}
