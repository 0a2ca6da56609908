package io.steadyset.autoscaling.rule;

import io.steadyset.api.Keys;
import io.steadyset.model.Autoscaled;
import io.steadyset.model.Claim;
import io.steadyset.model.Size;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The size that a new member's claim should start with, since it is about to get the data of the others.
 *
 * @param claims those of one template that the set has ordinals for
 * @param since when the autoscaler was created. Differences from before that are not its business
 */
public record NewMembers(List<Claim> claims, Instant since, Instant now) {
    private static final Duration NEW = Duration.ofHours(1);

    /** The size of the smallest other member's claim that is not new. Zero if this claim is not new. */
    public Size sizeFor(Claim claim) {
        if (!isNew(claim)) return Size.ZERO;
        return claims.stream()
                .filter(other -> !isNew(other))
                .map(Claim::size)
                .reduce(Size::min)
                .orElse(Size.ZERO);
    }

    /**
     * A claim is new only if another member's claim was larger already when it was made. A claim that came with its
     * volume, as from a migration, is not new.
     */
    private boolean isNew(Claim claim) {
        return !claim.created().isBefore(since)
                && now.isBefore(claim.created().plus(NEW))
                && claim.annotation(Keys.AUTOSCALED).isEmpty()
                && !claim.annotation("pv.kubernetes.io/bound-by-controller").isEmpty()
                && claims.stream()
                        .anyMatch(other -> other.created().isBefore(claim.created())
                                && claim.size().below(sizeAt(other, claim.created())));
    }

    private static Size sizeAt(Claim claim, Instant time) {
        return claim.requestedAt().isAfter(time)
                ? claim.autoscaled().map(Autoscaled::from).orElse(Size.ZERO)
                : claim.request();
    }
}
