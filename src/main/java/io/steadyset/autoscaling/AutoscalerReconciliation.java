package io.steadyset.autoscaling;

import io.steadyset.api.AutoscalerStatus;
import io.steadyset.api.ClaimGrowth;
import io.steadyset.autoscaling.rule.Candidate;
import io.steadyset.autoscaling.rule.GrowthRule;
import io.steadyset.autoscaling.rule.Judged;
import io.steadyset.autoscaling.rule.Judgement;
import io.steadyset.autoscaling.rule.Policy;
import io.steadyset.autoscaling.usage.WatchedClaims;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Report;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One reconcile of a VolumeAutoscaler: select the claims, judge each by its usage, and carry out the judgements. */
final class AutoscalerReconciliation implements Reconciliation {
    /** Each retry reads every set again. */
    private static final Duration RETRY_PER_CLAIM = Duration.ofMillis(200);

    private final VolumeAutoscaler autoscaler;
    private final AutoscalerStatus status;
    private final Report report;
    private final Surroundings process;

    /**
     * What the reconcile gets from the process that runs it.
     *
     * @param image for the Jobs; asked for only when one is made
     * @param found is told of each set that the autoscaler selects
     * @param wake starts another reconcile
     */
    record Surroundings(
            WatchedClaims claims,
            Duration resizeDeadline,
            Supplier<String> image,
            Consumer<LiveSet> found,
            Runnable wake) {}

    AutoscalerReconciliation(VolumeAutoscaler autoscaler, Surroundings process) {
        this.autoscaler = autoscaler;
        this.status = autoscaler.readStatus();
        this.report = new Report(status);
        this.process = process;
    }

    @Override
    public Report report() {
        return report;
    }

    @Override
    public Progress run(Step step) {
        GrowthRule rule = new GrowthRule(Policy.of(autoscaler.readSpec()), process.resizeDeadline());
        Selection selection = Selection.of(autoscaler, step.cluster(), step.now(), process.found());
        List<Judged> judged = rule.judge(selection.members(), process.claims()::usage, step.now());
        boolean seen = status.observedGeneration == autoscaler.generation();
        Progress progress = new Autoscaling(autoscaler, status, judged, process.image(), step)
                .run(selection.problems())
                .shown();
        watch(rule, selection, judged, step.now());
        // What an earlier process has reported stands until this process has asked for the usage.
        if (seen
                && !progress.hasActed()
                && judged.stream().anyMatch(claim -> claim.judgement() == Judgement.Waits.NotAsked)) {
            report.freeze();
            return progress;
        }
        int count = selection.watched().size();
        status.claimCount = count;
        report.soonestRetry = RETRY_PER_CLAIM.multipliedBy(count);
        report.summary = summary(selection);
        // A set may come a moment later, in the same apply.
        if (count == 0
                && progress.settled()
                && step.now().isBefore(autoscaler.created().plus(Selection.SET_AWAITED))) step.tryAgainLater();
        return progress;
    }

    private String summary(Selection selection) {
        if (selection.watched().isEmpty())
            return "No claim is selected. The selector is for the labels of the StatefulSet itself, and volumes for the names of its claim templates";
        List<String> recommended = status.growths.stream()
                .filter(growth -> growth.state() == ClaimGrowth.State.Recommended)
                .map(growth -> growth.name() + " to " + growth.to())
                .toList();
        return (recommended.isEmpty() ? "No claim has to grow" : "Recommended: " + Names.few(recommended))
                + (selection.unmatched().isEmpty()
                        ? ""
                        : ". No selected set has the claim template " + Names.few(List.copyOf(selection.unmatched())));
    }

    /** Keeps no object of this reconcile, only what the judgements depend on. */
    private void watch(GrowthRule rule, Selection selection, List<Judged> judged, Instant now) {
        // A claim has no room if its growth or its measuring Job was refused, as by a quota.
        boolean refused = !report.problems.isEmpty();
        Set<String> growable = judged.stream()
                .filter(claim -> rule.hasRoom(claim.member().candidate(), claim.judgement())
                        && !(refused
                                && (claim.judgement() instanceof Judgement.Grow
                                        || claim.judgement() == Judgement.Waits.Probe)))
                .map(Judged::name)
                .collect(Collectors.toUnmodifiableSet());
        Review review = new Review(
                rule,
                judged.stream().map(claim -> claim.member().candidate()).toList(),
                judged.stream()
                        .map(claim -> new Seen(claim.judgement(), claim.usage().lacksJobAt(now)))
                        .toList(),
                process.claims(),
                process.wake());
        process.claims()
                .watch(
                        new WatchedClaims.Watcher(Kind.AUTOSCALER, autoscaler.namespace(), autoscaler.name()),
                        new WatchedClaims.Watch(List.copyOf(selection.watched()), growable, review));
    }

    private record Seen(Judgement judgement, boolean lacksJob) {}

    /** Runs after each poll, and starts a reconcile if a judgement has changed. */
    private record Review(
            GrowthRule rule, List<Candidate> candidates, List<Seen> seen, WatchedClaims claims, Runnable wake)
            implements Consumer<Instant> {
        @Override
        public void accept(Instant now) {
            if (!candidates.stream()
                    .map(candidate -> new Seen(
                            rule.decide(candidate, claims::usage, now),
                            claims.usage(candidate.claim()).lacksJobAt(now)))
                    .toList()
                    .equals(seen)) wake.run();
        }
    }
}
