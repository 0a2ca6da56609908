package io.steadyset.autoscaling.rule;

import io.steadyset.model.Autoscaled;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How long each growth of a claim has to last. Where a provider limits the changes of a day, each step lasts longer than the one before, so
 * that a burst buys little and a steady writer never runs out of changes.
 *
 * @param grown when it has grown in the last 24 hours
 */
record Pace(Duration cooldown, boolean limited, List<Instant> grown, Instant now) {
    private static final Set<String> FOUR_A_DAY =
            Set.of("ebs.csi.aws.com", "ebs.csi.eks.amazonaws.com", "kubernetes.io/aws-ebs");
    private static final List<Duration> STEPS = List.of(Duration.ZERO, Duration.ofHours(1), Duration.ofHours(6));

    static Pace of(Policy policy, Candidate candidate, Instant now) {
        Autoscaled last = candidate.last();
        return new Pace(
                policy.cooldown(),
                FOUR_A_DAY.contains(candidate.provisioner()),
                last == null ? List.of() : last.inDayBefore(now),
                now);
    }

    /** When the provider takes a change again, if it takes none now. */
    Optional<Instant> spentUntil() {
        return limited && grown.size() > STEPS.size()
                ? Optional.of(grown.get(grown.size() - 4).plus(Duration.ofDays(1)))
                : Optional.empty();
    }

    /** After the last growth. */
    Duration pause() {
        return limited && !grown.isEmpty() ? atLeast(STEPS.get(Math.min(grown.size(), STEPS.size()) - 1)) : cooldown;
    }

    /** For the next growth. */
    Duration toLast() {
        if (!limited) return cooldown;
        return atLeast(
                grown.size() < STEPS.size()
                        ? STEPS.get(grown.size())
                        : Duration.between(now, grown.get(0).plus(Duration.ofDays(1))));
    }

    /** For {@code growPercent}, where no rate is known. */
    int factor() {
        return limited ? 1 << grown.size() : 1;
    }

    private Duration atLeast(Duration time) {
        return Collections.max(List.of(cooldown, time));
    }
}
