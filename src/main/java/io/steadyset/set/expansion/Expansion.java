package io.steadyset.set.expansion;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.ExpansionStatus.Phase;
import io.steadyset.api.ExpansionStatus.State;
import io.steadyset.api.Reason;
import io.steadyset.dependent.ClaimsDependent;
import io.steadyset.model.ApiError;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Size;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.ClaimPlan;
import io.steadyset.set.plan.RestartCounts;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Progress;
import io.steadyset.step.Result;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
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
public record Expansion(ManagedSet set, Step step) {
    private static final int CHECKS_PER_DEADLINE = 10;

    public static Next run(ManagedSet set, Step step) {
        if (set.live() == null) return Next.IDLE;
        Expansion expansion = new Expansion(set, step);
        List<ClaimPlan> claims = set.plan().claims();
        return due(claims).isEmpty() ? expansion.watch(claims) : expansion.validateAndPatch(claims);
    }

    private Next validateAndPatch(List<ClaimPlan> claims) {
        ExpansionStatus recorded = set.status().expansion;
        ExpansionStatus before = isFor(recorded, claims) ? recorded : in(Phase.Validating, null, claims, step.now());
        List<ClaimPlan> accepted = new ArrayList<>();
        for (ClaimPlan claim : claims) {
            Verdict verdict = dryRun(claim);
            if (verdict.error() != null) return refused(claim, verdict.error(), before);
            accepted.add(verdict.plan());
        }
        List<ClaimPlan> due = due(accepted);
        if (due.isEmpty()) return watch(accepted);

        Progress patching = Progress.acted(Activity.Expanding, "updating " + Names.count(due.size(), "claim"));
        enter(before, in(Phase.Patching, before, claims, step.now()), claims);
        step.store(patching);
        for (ClaimPlan claim : due) {
            try {
                step.write(writes(set, claim));
            } catch (ApiError e) {
                throw e.refused() ? new Refusal(refusal(claim, e)) : e;
            }
        }
        if (!set.recreates()) {
            RestartCounts.spare(set.status(), set.plan().sparingCause());
            return new Next.Acted(patching);
        }
        // Of a claim, the recreate needs only the metadata.
        // If that is unchanged, the recreate may start on the same reads.
        return due.stream()
                        .allMatch(claim -> ClaimsDependent.planned(claim)
                                .metadata()
                                .equals(claim.claim().metadata()))
                ? new Next.Watch(patching)
                : new Next.Acted(patching);
    }

    private Next refused(ClaimPlan claim, ApiError error, @Nullable ExpansionStatus before) {
        Problem problem = refusal(claim, error);
        List<ClaimPlan> claims = set.plan().claims();
        if (!error.unauthorised()) enter(before, in(Phase.Failed, before, claims, step.now()), claims);
        step.report(problem);
        // The live claim template says what the claims had, so it stays until they are patched.
        // If only the class cannot expand, the template changes all the same, for later claims.
        return new Next.Blocked(problem.reason() == Reason.ExpansionNotSupported ? Lock.NOTHING : Lock.RECREATE);
    }

    private static List<ClaimPlan> due(List<ClaimPlan> claims) {
        return claims.stream()
                .filter(claim -> !ClaimsDependent.isAsPlanned(claim))
                .toList();
    }

    /** What the dependent writes for this one claim. */
    private static List<Write> writes(ManagedSet set, ClaimPlan claim) {
        return ClaimsDependent.INSTANCE.writes(set.following(set.plan().withClaims(List.of(claim))));
    }

    /** Settled when every claim has what its template asks for. */
    public static Progress progress(List<ClaimPlan> claims) {
        List<ClaimPlan> open = claims.stream()
                .filter(plan -> new ClaimProgress(plan).state() != State.Done)
                .toList();
        if (open.isEmpty()) return Progress.SETTLED;
        return Progress.waiting(
                Activity.Expanding,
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

    private Verdict dryRun(ClaimPlan plan) {
        ManagedSet patching = set.whenIn(status -> status.expansion = in(Phase.Patching, null, List.of(), step.now()));
        ApiError error = writes(patching, plan).stream()
                .findFirst()
                .flatMap(step.cluster()::errorOf)
                .orElse(null);
        if (error == null || error.unauthorised()) return new Verdict(plan, error);
        if (!error.refused()) throw error;
        // Older clusters never take a request or a class back. The claim then keeps it, and nothing else is held up.
        if (plan.lowers()) return dryRun(plan.keepingRequest());
        if (!plan.claim().attributesClass().isEmpty()
                && ClaimsDependent.planned(plan).attributesClass().isEmpty()) return dryRun(plan.keepingAttributes());
        return new Verdict(plan, error);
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

    private Next watch(List<ClaimPlan> claims) {
        ExpansionStatus before = set.status().expansion;
        Instant now = step.now();
        List<ClaimProgress> open = claims.stream()
                .map(ClaimProgress::new)
                .filter(claim -> claim.state() != State.Done)
                .toList();
        if (open.isEmpty()) {
            if (before != null) enter(before, in(Phase.Done, before, claims, now), claims);
            return Next.IDLE;
        }
        Optional<Problem> failure = open.stream()
                .filter(claim -> claim.state() == State.Failed)
                .findFirst()
                .map(ClaimProgress::failure);
        ExpansionStatus after = in(failure.isPresent() ? Phase.Failed : Phase.Resizing, before, claims, now);
        Duration deadline = set.decided().resizeDeadline();
        Optional<Problem> problem = failure.or(() -> open.stream()
                .filter(claim -> claim.isOverdue(Instant.parse(after.since()).plus(deadline), deadline, now))
                .findFirst()
                .map(claim -> claim.overdue(deadline)));
        enter(before, after, claims);
        problem.ifPresent(step::report);
        // Watches report the claims. The timer is for the deadlines alone.
        return new Next.Watch(progress(claims).revisitedAfter(deadline.dividedBy(CHECKS_PER_DEADLINE)));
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

    private void enter(@Nullable ExpansionStatus before, ExpansionStatus after, List<ClaimPlan> claims) {
        set.status().expansion = after;
        if (before != null && before.phase() == after.phase()) return;
        switch (after.phase()) {
            case Patching ->
                step.announce(
                        EventReason.Expanding,
                        "Updating " + Names.count(due(claims).size(), "claim"));
            case Done -> {
                step.announce(EventReason.Expanded, "Every claim has what its template asks for");
                step.count(new Tally.Ended(OperationKind.EXPANSION, Result.SUCCESS, after.startedAt()));
            }
            case Failed -> step.count(new Tally.Ended(OperationKind.EXPANSION, Result.FAILURE, after.startedAt()));
            case Validating, Resizing -> {}
        }
    }
}
