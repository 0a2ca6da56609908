package io.steadyset.autoscaling;

import io.steadyset.api.AutoscalerStatus;
import io.steadyset.api.ClaimGrowth;
import io.steadyset.api.EventReason;
import io.steadyset.autoscaling.rule.Judged;
import io.steadyset.autoscaling.rule.Judgement;
import io.steadyset.model.Claim;
import io.steadyset.model.Size;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** An autoscaler's {@code status.growths}. What it has grown is read from the claims, so only a recommendation is the status's own. */
record Decisions(VolumeAutoscaler autoscaler, AutoscalerStatus status, Step step) {
    /** Usage wavers around a threshold, and a recommendation should not. */
    private static final Duration KEPT = Duration.ofHours(1);

    private static final int MOST = 500;

    void record(List<Judged> claims, boolean grows) {
        Map<String, ClaimGrowth> earlier = status.growths.stream()
                .filter(growth -> growth.state() == ClaimGrowth.State.Recommended)
                .collect(Collectors.toMap(ClaimGrowth::name, growth -> growth, (one, other) -> one));
        Map<Judged, ClaimGrowth> decided = new LinkedHashMap<>();
        for (Judged claim : claims) {
            Optional<ClaimGrowth> recommended =
                    grows ? Optional.empty() : recommendation(claim, Optional.ofNullable(earlier.get(claim.name())));
            recommended.or(() -> growth(claim)).ifPresent(growth -> decided.put(claim, growth));
        }
        Comparator<ClaimGrowth> latestFirst =
                Comparator.comparing(ClaimGrowth::at).reversed();
        List<ClaimGrowth> shown =
                decided.values().stream().sorted(latestFirst).limit(MOST).toList();
        status.growths = shown;
        decided.forEach((claim, growth) -> {
            if (growth.state() == ClaimGrowth.State.Recommended
                    && !growth.equals(earlier.get(growth.name()))
                    && shown.contains(growth))
                step.announce(
                        EventReason.GrowthRecommended,
                        growth.name() + " should grow from " + growth.from() + " to " + growth.to() + ": "
                                + claim.why(growth.reason()));
        });
    }

    private Optional<ClaimGrowth> recommendation(Judged claim, Optional<ClaimGrowth> earlier) {
        String size = claim.member().claim().size().text();
        Optional<ClaimGrowth> standing = earlier.filter(growth -> growth.from().equals(size));
        if (claim.judgement() instanceof Judgement.Grow grow)
            // A step that follows the rate wavers too.
            return standing.filter(growth -> growth.to().equals(grow.to().text())
                            || (status.observedGeneration == autoscaler.generation()
                                    && grow.to().bytes() / 2
                                            < Size.of(growth.to()).bytes()))
                    .or(() -> Optional.of(new ClaimGrowth(
                            claim.name(),
                            ClaimGrowth.State.Recommended,
                            size,
                            grow.to().text(),
                            grow.cause(),
                            step.now().toString())));
        return standing.filter(growth -> claim.judgement() != Judgement.Waits.Fine
                || (status.observedGeneration == autoscaler.generation()
                        && step.now().isBefore(Instant.parse(growth.at()).plus(KEPT))));
    }

    private static Optional<ClaimGrowth> growth(Judged judged) {
        Claim claim = judged.member().claim();
        return claim.autoscaled()
                .map(last -> new ClaimGrowth(
                        claim.name(),
                        claim.capacity().below(claim.request()) ? ClaimGrowth.State.Growing : ClaimGrowth.State.Grown,
                        last.from().text(),
                        last.to().text(),
                        last.cause(),
                        last.at().toString()));
    }
}
