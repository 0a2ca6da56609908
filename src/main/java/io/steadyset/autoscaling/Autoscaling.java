package io.steadyset.autoscaling;

import io.steadyset.api.Activity;
import io.steadyset.api.AutoscalerSpec;
import io.steadyset.api.AutoscalerStatus;
import io.steadyset.api.EventReason;
import io.steadyset.autoscaling.rule.GrowthRule;
import io.steadyset.autoscaling.rule.Judged;
import io.steadyset.autoscaling.rule.Judgement;
import io.steadyset.model.ApiError;
import io.steadyset.model.Autoscaled;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Reading;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.model.Write;
import io.steadyset.step.Next;
import io.steadyset.step.Progress;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Carries out the judgements on an autoscaler's claims. What stands in the way of one claim holds up no other.
 *
 * @param image for the Jobs; asked for only when one is made
 */
record Autoscaling(
        VolumeAutoscaler autoscaler, AutoscalerStatus status, List<Judged> claims, Supplier<String> image, Step step) {

    /** @param problems those of the selection */
    Next run(List<Problem> problems) {
        boolean grows = autoscaler.readSpec().mode() == AutoscalerSpec.Mode.Grow;
        new Decisions(autoscaler, status, step).record(claims, grows);
        reportTogether(Stream.concat(
                problems.stream(),
                claims.stream()
                        .flatMap(claim -> claim.judgement() instanceof Judgement.Stall stall
                                ? Stream.of(stall.problem())
                                : Stream.empty())));
        boolean patched = false;
        for (Judged claim : claims) {
            if (claim.judgement() instanceof Judgement.Grow grow && grows) patched |= grow(claim, grow);
            if (claim.judgement() instanceof Judgement.Lower lower)
                patched |= lower(claim.member().claim(), lower);
        }
        UsageProbe.stopUnneeded(autoscaler, claims, step);
        claims.stream()
                .filter(claim -> claim.judgement() == Judgement.Waits.Probe || claim.closely())
                .forEach(claim -> new UsageProbe(autoscaler, claim, image, step).ensure());
        if (patched) return Next.acted(Activity.Growing, "asking for larger claims");
        return watch(Judgement.Waits.Growing, Activity.Growing, "waiting for the growth to show in the file system of ")
                .then(() -> watch(Judgement.Waits.Cooldown, Activity.Cooldown, "waiting for the cooldown to grow "))
                .then(() -> watch(Judgement.Waits.Probe, Activity.Measuring, "a Job measures "))
                .then(() -> watch(Judgement.Waits.Measuring, Activity.Measuring, "waiting for the first usage of "))
                .then(() -> watch(Judgement.Waits.NotAsked, Activity.Measuring, "waiting for the first usage of "));
    }

    /** Returns whether the claim was patched. The patch holds only for the claim as it was judged. */
    private boolean grow(Judged judged, Judgement.Grow grow) {
        Claim claim = judged.member().claim();
        Instant now = step.now();
        Optional<Reading> reading = judged.usage().freshAt(now);
        Autoscaled growth = new Autoscaled(
                claim.size(),
                grow.to(),
                grow.cause(),
                now,
                reading.map(Reading::capacity).orElse(0L),
                reading.map(Reading::inodes).orElse(0L),
                claim.autoscaled().map(last -> last.inDayBefore(now)).orElse(List.of()));
        Write patch = Write.patchIfUnchanged(Kind.CLAIM, claim, growth.patch());
        if (grow.least().below(grow.to())
                && step.cluster()
                        .errorOf(patch)
                        .filter(ApiError::refusedOnItsMerits)
                        .isPresent()) return grow(judged, new Judgement.Grow(grow.least(), grow.cause()));
        try {
            if (!landed(patch)) return false;
        } catch (ApiError e) {
            if (!e.refused() && !step.failing()) throw e;
            step.report(
                    e.says("must support resize")
                            ? GrowthRule.cannotExpand(judged.member().candidate())
                            : e.problem("volumes"));
            return false;
        }
        step.announceNow(
                EventReason.Growing,
                claim.name() + " grows from " + growth.from() + " to " + growth.to() + ": " + judged.why(grow.cause()));
        step.count(new Tally.Grown(grow.cause()));
        return true;
    }

    private boolean lower(Claim claim, Judgement.Lower lower) {
        Write patch = Write.patchIfUnchanged(
                Kind.CLAIM,
                claim,
                claim.autoscaled().orElseThrow().loweredTo(lower.to()).patch());
        if (step.cluster().errorOf(patch).filter(ApiError::refused).isPresent()) {
            step.report(lower.otherwise());
            return false;
        }
        if (!landed(patch)) return false;
        step.announceNow(
                EventReason.GrowthLowered,
                claim.name() + " asks for " + lower.to() + " instead, since "
                        + lower.otherwise().cause());
        return true;
    }

    /** False if the claim has changed since it was read. */
    private boolean landed(Write patch) {
        try {
            step.write(patch);
            return true;
        } catch (ApiError e) {
            if (!e.outdated()) throw e;
            step.tryAgainLater();
            return false;
        }
    }

    /** Problems that have the same way out are reported as one. */
    private void reportTogether(Stream<Problem> problems) {
        problems
                .collect(Collectors.groupingBy(Problem::remedy, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparing(alike -> alike.get(0).reason()))
                .forEach(alike -> step.report(Problem.of(
                        alike.get(0).reason(),
                        alike.get(0).field(),
                        Names.few(alike.stream().map(Problem::cause).distinct().toList()),
                        alike.get(0).remedy())));
    }

    /** Watches and the polls say when the wait is over. The timer is for a measuring Job that has gone. */
    private Next watch(Judgement judgement, Activity activity, String message) {
        List<String> names = claims.stream()
                .filter(claim -> claim.judgement().equals(judgement))
                .map(Judged::name)
                .toList();
        return names.isEmpty()
                ? Next.IDLE
                : new Next.Watch(new Progress(activity, message + Names.few(names), Duration.ofMinutes(1)));
    }
}
