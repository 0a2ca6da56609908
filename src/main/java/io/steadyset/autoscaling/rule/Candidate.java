package io.steadyset.autoscaling.rule;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.model.Autoscaled;
import io.steadyset.model.Claim;
import io.steadyset.model.Size;
import io.steadyset.model.Snapshot;
import io.steadyset.model.WatchedClaim;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether one claim grows, besides its usage.
 *
 * @param resizedAt when its capacity last changed, if it has
 * @param trouble what its driver says of a resize that is under way, and the way out
 * @param siblings the size that it should have as a new member; else zero
 */
public record Candidate(
        WatchedClaim claim,
        String className,
        Snapshot.StorageClass storageClass,
        Instant requestedAt,
        @Nullable Instant resizedAt,
        @Nullable Autoscaled last,
        @Nullable Trouble trouble,
        Size siblings,
        String provisioner,
        Refill refill) {

    /** @param ofSize whether a smaller request may be met */
    public record Trouble(String message, String remedy, boolean ofSize) {}

    /**
     * @param donors the older members that a young claim may be getting its data from
     * @param certain whether a migration has emptied it for that
     */
    public record Refill(List<WatchedClaim> donors, boolean certain) {
        public static final Refill NONE = new Refill(List.of(), false);
    }

    public static Candidate of(
            Claim claim, WatchedClaim watched, Snapshot.StorageClass storageClass, Size siblings, Refill refill) {
        return new Candidate(
                watched,
                requireNonNullElse(claim.storageClass(), ""),
                storageClass,
                claim.requestedAt(),
                claim.resizedAt().orElse(null),
                claim.autoscaled().orElse(null),
                claim.resizeError()
                        .map(error -> new Trouble(
                                error.message(),
                                error.remedy(claim, claim.request()),
                                !error.onNode() && !error.inUse()))
                        .orElse(null),
                siblings,
                claim.provisioner(),
                refill);
    }
}
