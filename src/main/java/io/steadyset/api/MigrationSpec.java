package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A VolumeMigration's spec.
 *
 * @param volume a claim template; null for all
 * @param to null if the claims are to be as the live claim template says
 * @param ordinals empty for all
 */
@RegisterForReflection
public record MigrationSpec(
        String statefulSetName,
        @Nullable String volume,
        @Nullable To to,
        List<Integer> ordinals,
        Source source,
        boolean allowRestarts,
        @Nullable String keepPrevious,
        boolean runAsRoot,
        boolean ownerPaused,
        @Nullable Placement placement,
        @Nullable Boolean copyWhileRunning,
        @Nullable String maxDowntime,
        @Nullable String bandwidth,
        @Nullable Job job) {
    public enum Source {
        Copy,
        Empty,
        Previous
    }

    public record To(@Nullable String size, @Nullable String storageClassName) {}

    /** One of the three is set. */
    public record Placement(
            @Nullable String node,
            @Nullable String zone,
            @Nullable String offNode) {}

    public record Job(@Nullable ObjectNode resources, Map<String, String> labels, Map<String, String> annotations) {
        public Job {
            labels = requireNonNullElse(labels, Map.of());
            annotations = requireNonNullElse(annotations, Map.of());
        }
    }

    public MigrationSpec {
        statefulSetName = requireNonNullElse(statefulSetName, "");
        ordinals = requireNonNullElse(ordinals, List.of());
        source = requireNonNullElse(source, Source.Copy);
    }
}
