package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a SteadySet's spec adds to a StatefulSet's. The StatefulSet's own fields stay a JSON tree. */
@RegisterForReflection
public record SteadySetSpec(
        boolean paused,
        @Nullable DeletionPolicy deletionPolicy,
        List<Service> services,
        @Nullable Expansion expansion,
        RestartOptions restarts,
        @Nullable DataVolume dataVolume,
        @Nullable DrainOptions drain,
        HealthOptions health,
        Retention persistentVolumeClaimRetentionPolicy) {
    /** The fields that no StatefulSet has. */
    public static final Set<String> FIELDS =
            Set.of("paused", "deletionPolicy", "services", "expansion", "restarts", "dataVolume", "drain", "health");

    public enum DeletionPolicy {
        Delete,
        @JsonEnumDefaultValue
        Orphan
    }

    public record Service(Metadata metadata, @Nullable ObjectNode spec) {}

    public record Metadata(String name, Map<String, String> labels, Map<String, String> annotations) {
        public Metadata {
            labels = requireNonNullElse(labels, Map.of());
            annotations = requireNonNullElse(annotations, Map.of());
        }
    }

    public record Expansion(@Nullable BigDecimal maxGrowthFactor) {}

    public record DataVolume(String mountPath, @Nullable String container) {}

    public SteadySetSpec {
        services = requireNonNullElse(services, List.of());
        restarts = requireNonNullElse(restarts, RestartOptions.DEFAULT);
        health = requireNonNullElse(health, HealthOptions.DEFAULT);
        persistentVolumeClaimRetentionPolicy =
                requireNonNullElse(persistentVolumeClaimRetentionPolicy, Retention.RETAIN);
    }

    public Options options() {
        BigDecimal factor = expansion == null ? null : expansion.maxGrowthFactor();
        return new Options(
                paused,
                requireNonNullElse(factor, Options.DEFAULT.maxGrowthFactor()),
                restarts,
                drain,
                health,
                persistentVolumeClaimRetentionPolicy);
    }

    /** Whether deleting the SteadySet deletes the StatefulSet. */
    public boolean deletesSet(SteadySetStatus.Origin origin) {
        return deletionPolicy == null
                ? origin == SteadySetStatus.Origin.Created
                : deletionPolicy == DeletionPolicy.Delete;
    }
}
