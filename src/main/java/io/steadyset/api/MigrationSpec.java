package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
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
        boolean ownerPaused) {
    public enum Source {
        Copy,
        Empty,
        Previous
    }

    public record To(@Nullable String size, @Nullable String storageClassName) {}

    public MigrationSpec {
        statefulSetName = requireNonNullElse(statefulSetName, "");
        ordinals = requireNonNullElse(ordinals, List.of());
        source = requireNonNullElse(source, Source.Copy);
    }
}
