package io.steadyset.operation.expansion;

import io.steadyset.api.Cause;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.ExpansionStatus.Phase;
import io.steadyset.api.ExpansionStatus.State;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Size;
import io.steadyset.model.Target;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Lookups;
import io.steadyset.operation.Operation;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Result;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.ClaimPlan;
import io.steadyset.plan.RestartCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Brings claims to what their templates say. The claims themselves show what is left to do, so a
 * new process loses nothing.
 *
 * <ol>
 *   <li>Validating: dry-run every patch. If one is refused, none is made. It changes nothing, so it is not stored.
 *   <li>Patching: make them. From here on the expansion holds up nothing else.
 *   <li>Resizing: watch the driver until each claim has its size: Done, or Failed.
 * </ol>
 *
 * Failed is left as soon as its cause is gone. The pods' health plays no part.
 */
public final class Expansion implements Operation {
    private static final int CHECKS_PER_DEADLINE = 10;

    @Override
    public Lock heldBy() {
        return Lock.EVERYTHING;
    }

    @Override
    public Step next(View view) {
        List<ClaimPlan> claims = view.plan().claims();
        if (claims.stream().noneMatch(ClaimPlan::needsPatch)) return watch(view, claims);
        ExpansionStatus recorded = view.status().expansion;
        ExpansionStatus before = isFor(recorded, claims) ? recorded : in(Phase.Validating, null, claims, view.now());

        List<ClaimPlan> accepted = new ArrayList<>();
        for (ClaimPlan claim : claims) {
            Verdict verdict = dryRun(view.cluster(), claim);
            ApiError error = verdict.error();
            if (error == null) {
                accepted.add(verdict.plan());
                continue;
            }
            Problem problem = refusal(claim, error);
            // The live claim template says what the claims had, so it stays until they are patched.
            if (error.unauthorised()) return Step.begin().report(problem).blocked(Lock.RECREATE);
            // Where only the class cannot expand, the template still changes, for later claims.
            return enter(before, in(Phase.Failed, before, claims, view.now()), claims)
                    .report(problem)
                    .blocked(problem.reason() == Reason.ExpansionNotSupported ? Lock.NOTHING : Lock.RECREATE);
        }
        List<ClaimPlan> patches =
                accepted.stream().filter(ClaimPlan::needsPatch).toList();
        if (patches.isEmpty()) return watch(view, accepted);

        Progress patching = Progress.acted("Expanding", "updating " + Names.count(patches.size(), "claim"));
        Cause spared = view.plan().sparingCause();
        Step patched = enter(before, in(Phase.Patching, before, claims, view.now()), claims)
                .store(patching, error -> Step.ABORT)
                .then(Step.all(patches.stream().map(Expansion::patch)));
        if (!view.recreates())
            return patched.edit(status -> RestartCounts.spare(status, spared)).acted(patching);
        // Of a claim, the recreate needs only the metadata. If that is unchanged, it may start on the same reads.
        return patches.stream().anyMatch(claim -> claim.patch().has("metadata"))
                ? patched.acted(patching)
                : patched.watching(patching);
    }

    /** Settled when every claim has what its template asks for. */
    public static Progress progress(List<ClaimPlan> claims) {
        List<ClaimPlan> open = claims.stream()
                .filter(plan -> new ClaimProgress(plan).state() != State.Done)
                .toList();
        if (open.isEmpty()) return Progress.SETTLED;
        return Progress.waiting(
                "Expanding",
                open.stream()
                        .filter(ClaimPlan::awaitsPod)
                        .findFirst()
                        .map(plan ->
                                "waiting for a new pod to mount " + plan.claim().name())
                        .or(() -> open.stream()
                                .flatMap(plan -> new ClaimProgress(plan)
                                                .retriedError()
                                                .map(error -> "the storage driver tries "
                                                        + plan.claim().name() + " again after: " + error)
                                                .stream())
                                .findFirst())
                        .orElse("waiting for the storage driver on " + open.size() + " of " + claims.size()
                                + " claims"));
    }

    /** What a refused patch means to the user. */
    private static Problem refusal(ClaimPlan plan, ApiError error) {
        if (!error.says("must support resize"))
            return error.problem(plan.template().field());
        return Problem.of(
                Reason.ExpansionNotSupported,
                plan.template().field(),
                "StorageClass " + plan.claim().storageClass() + " cannot expand "
                        + plan.claim().name(),
                "Set allowVolumeExpansion on the class, move it with kubectl steadyset migrate, or go back to "
                        + plan.claim().request() + ".");
    }

    /** @param plan as much of it as the server accepts */
    private record Verdict(ClaimPlan plan, @Nullable ApiError error) {}

    private static Verdict dryRun(Lookups cluster, ClaimPlan plan) {
        ApiError error = plan.needsPatch() ? cluster.dryRun(target(plan)).orElse(null) : null;
        if (error == null || error.unauthorised()) return new Verdict(plan, error);
        if (!error.refused()) throw error;
        // Older clusters never take a request back. The claim then keeps it, and nothing else is held up.
        if (plan.lowers()) return dryRun(cluster, plan.keeping("resources"));
        if (plan.withdrawsAttributes()) return dryRun(cluster, plan.keeping(ClaimSpec.ATTRIBUTES_CLASS));
        return new Verdict(plan, error);
    }

    private static Target target(ClaimPlan plan) {
        return Target.patch(Kind.CLAIM, plan.claim(), plan.patch());
    }

    private static Step patch(ClaimPlan plan) {
        return Step.begin()
                .write(target(plan))
                .ifFailed(ApiError::refused, error -> Step.begin().abort(refusal(plan, error)));
    }

    private static boolean isFor(@Nullable ExpansionStatus recorded, List<ClaimPlan> claims) {
        return recorded != null
                && recorded.phase() != Phase.Done
                && claims.stream()
                        .allMatch(plan -> recorded.claims().stream()
                                .noneMatch(claim ->
                                        claim.name().equals(plan.claim().name())
                                                && !Size.of(claim.requested()).same(plan.size())));
    }

    private static Step watch(View view, List<ClaimPlan> claims) {
        ExpansionStatus before = view.status().expansion;
        List<ClaimProgress> open = claims.stream()
                .map(ClaimProgress::new)
                .filter(claim -> claim.state() != State.Done)
                .toList();
        if (open.isEmpty())
            return before == null ? Step.IDLE : enter(before, in(Phase.Done, before, claims, view.now()), claims);

        Optional<Problem> failure = open.stream()
                .filter(claim -> claim.state() == State.Failed)
                .findFirst()
                .map(ClaimProgress::failure);
        ExpansionStatus after = in(failure.isPresent() ? Phase.Failed : Phase.Resizing, before, claims, view.now());
        Duration deadline = view.follow().resizeDeadline();
        Optional<Problem> problem = failure.or(() -> open.stream()
                .filter(claim -> claim.isOverdue(Instant.parse(after.since()).plus(deadline), deadline, view.now()))
                .findFirst()
                .map(claim -> claim.overdue(deadline)));
        return enter(before, after, claims)
                .then(problem.map(Step.begin()::report).orElse(Step.IDLE))
                // Watches report the claims. The timer is for the deadlines alone.
                .watching(progress(claims).revisitedAfter(deadline.dividedBy(CHECKS_PER_DEADLINE)));
    }

    private static ExpansionStatus in(
            Phase phase, @Nullable ExpansionStatus before, List<ClaimPlan> claims, Instant now) {
        boolean entering = before == null || before.phase() != phase;
        return new ExpansionStatus(
                phase,
                before == null || (entering && before.phase() == Phase.Done) ? now.toString() : before.startedAt(),
                before == null || entering ? now.toString() : before.since(),
                claims.stream().map(plan -> new ClaimProgress(plan).status()).toList());
    }

    private static Step enter(@Nullable ExpansionStatus before, ExpansionStatus after, List<ClaimPlan> claims) {
        Step step = Step.begin().edit(status -> status.expansion = after);
        if (before != null && before.phase() == after.phase()) return step;
        return switch (after.phase()) {
            case Patching ->
                step.announce(
                        "Expanding",
                        "Updating "
                                + Names.count(
                                        claims.stream()
                                                .filter(ClaimPlan::needsPatch)
                                                .count(),
                                        "claim"));
            case Done ->
                step.announce("Expanded", "Every claim has what its template asks for")
                        .count(OperationKind.EXPANSION, Result.SUCCESS, after.startedAt());
            case Failed -> step.count(OperationKind.EXPANSION, Result.FAILURE, after.startedAt());
            case Validating, Resizing -> step;
        };
    }
}
