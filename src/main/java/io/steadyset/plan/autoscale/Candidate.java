package io.steadyset.plan.autoscale;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.model.Autoscaled;
import io.steadyset.model.Claim;
import io.steadyset.model.Size;
import io.steadyset.model.Snapshot;
import io.steadyset.model.WatchedClaim;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether one claim grows, besides its usage.
 *
 * @param resizedAt when its capacity last changed, if it has
 * @param driverError what its driver says of a resize that is under way; else empty
 * @param siblings the size that it should have as a new member; else zero
 */
public record Candidate(
        WatchedClaim claim,
        String className,
        Snapshot.StorageClass storageClass,
        Instant requestedAt,
        @Nullable Instant resizedAt,
        @Nullable Autoscaled last,
        String driverError,
        Size siblings) {
    public static Candidate of(Claim claim, WatchedClaim watched, Snapshot.StorageClass storageClass, Size siblings) {
        return new Candidate(
                watched,
                requireNonNullElse(claim.storageClass(), ""),
                storageClass,
                claim.requestedAt(),
                claim.resizedAt().orElse(null),
                claim.autoscaled().orElse(null),
                Stream.of("NodeResizeError", "ControllerResizeError")
                        .map(type -> claim.condition(type).path("message").asText())
                        .filter(message -> !message.isEmpty())
                        .findFirst()
                        .orElse(""),
                siblings);
    }
}
