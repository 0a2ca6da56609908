package io.steadyset.operation.expansion;

import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.ExpansionStatus.Phase;
import io.steadyset.api.ExpansionStatus.State;
import io.steadyset.api.Reason;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Size;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Result;
import io.steadyset.plan.ClaimPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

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
public final class Expansion {
    private final Api api;
    private final Journal journal;
    private final Duration deadline;

    /** @param deadline how long a driver may take before the user is told */
    public Expansion(Api api, Journal journal, Duration deadline) {
        this.api = api;
        this.journal = journal;
        this.deadline = deadline;
    }

    /**
     * @param patches for the caller to make now
     * @param blocked whether patches are needed that the server refuses
     */
    public record Next(List<ClaimPlan> patches, boolean blocked, Progress step) {
        private static final Next BLOCKED = new Next(List.of(), true, Progress.SETTLED);
    }

    public Next advance(List<ClaimPlan> claims) {
        if (claims.stream().noneMatch(ClaimPlan::needsPatch)) return watch(claims);
        ExpansionStatus before = journal.status().expansion;
        if (!underWayFor(claims)) {
            journal.status().expansion = null;
            record(Phase.Validating, claims);
        }
        List<ClaimPlan> accepted = new ArrayList<>();
        try {
            claims.forEach(claim -> accepted.add(dryRun(claim)));
        } catch (Refusal refusal) {
            journal.report(refusal.problem());
            record(Phase.Failed, claims);
            // Later claims can have the size, though these cannot.
            return new Next(List.of(), refusal.problem().reason() != Reason.ExpansionNotSupported, Progress.SETTLED);
        } catch (ApiError e) {
            if (!e.unauthorised()) throw e;
            journal.report(refusal(claims.get(accepted.size()), e));
            journal.status().expansion = before;
            return Next.BLOCKED;
        }
        List<ClaimPlan> patches =
                accepted.stream().filter(ClaimPlan::needsPatch).toList();
        if (patches.isEmpty()) {
            journal.status().expansion = before;
            return watch(accepted);
        }
        record(Phase.Patching, claims);
        return new Next(
                patches,
                false,
                journal.commit(Progress.acted("Expanding", "updating " + Names.count(patches.size(), "claim"))));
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
                "Set allowVolumeExpansion on the class, or go back to "
                        + plan.claim().request() + ".");
    }

    private ClaimPlan dryRun(ClaimPlan plan) {
        if (!plan.needsPatch()) return plan;
        try {
            api.dryRun(Target.patch(Kind.CLAIM, plan.claim(), plan.patch()));
            return plan;
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
            // Older clusters never take a request back. The claim then keeps it, and nothing else is held up.
            if (plan.lowers()) return dryRun(plan.keeping("resources"));
            if (plan.withdrawsAttributes()) return dryRun(plan.keeping(ClaimSpec.ATTRIBUTES_CLASS));
            throw new Refusal(refusal(plan, e));
        }
    }

    /** Makes the patches of {@link Next}. A refusal names the claim template. */
    public static void patch(List<ClaimPlan> patches, Consumer<Target> write) {
        for (ClaimPlan plan : patches) {
            try {
                write.accept(Target.patch(Kind.CLAIM, plan.claim(), plan.patch()));
            } catch (ApiError e) {
                throw e.refused() ? new Refusal(refusal(plan, e)) : e;
            }
        }
    }

    private boolean underWayFor(List<ClaimPlan> claims) {
        ExpansionStatus recorded = journal.status().expansion;
        return recorded != null
                && recorded.phase() != Phase.Done
                && claims.stream()
                        .allMatch(plan -> recorded.claims().stream()
                                .noneMatch(claim ->
                                        claim.name().equals(plan.claim().name())
                                                && !Size.of(claim.requested()).same(plan.size())));
    }

    private Next watch(List<ClaimPlan> claims) {
        List<ClaimProgress> open = claims.stream()
                .map(ClaimProgress::new)
                .filter(claim -> claim.state() != State.Done)
                .toList();
        if (open.isEmpty()) {
            if (journal.status().expansion != null) record(Phase.Done, claims);
            return new Next(List.of(), false, Progress.SETTLED);
        }
        Optional<ClaimProgress> failed =
                open.stream().filter(claim -> claim.state() == State.Failed).findFirst();
        failed.ifPresent(claim -> journal.report(claim.failure()));
        ExpansionStatus status = record(failed.isPresent() ? Phase.Failed : Phase.Resizing, claims);
        if (failed.isEmpty()) {
            open.stream()
                    .filter(claim ->
                            claim.isOverdue(Instant.parse(status.since()).plus(deadline), deadline, journal.now()))
                    .findFirst()
                    .ifPresent(claim -> journal.report(claim.overdue(deadline)));
        }
        return new Next(List.of(), false, progress(claims));
    }

    private ExpansionStatus record(Phase phase, List<ClaimPlan> claims) {
        ExpansionStatus before = journal.status().expansion;
        String now = journal.now().toString();
        boolean entering = before == null || before.phase() != phase;
        String startedAt = before == null || (entering && before.phase() == Phase.Done) ? now : before.startedAt();
        ExpansionStatus status = new ExpansionStatus(
                phase,
                startedAt,
                before == null || entering ? now : before.since(),
                claims.stream().map(plan -> new ClaimProgress(plan).status()).toList());
        journal.status().expansion = status;
        if (entering && phase == Phase.Patching) {
            journal.announce(
                    "Expanding",
                    "Updating "
                            + Names.count(
                                    claims.stream()
                                            .filter(ClaimPlan::needsPatch)
                                            .count(),
                                    "claim"));
        } else if (entering && phase == Phase.Done) {
            journal.announce("Expanded", "Every claim has what its template asks for");
            journal.finished(OperationKind.EXPANSION, Result.SUCCESS, startedAt);
        } else if (entering && phase == Phase.Failed) {
            journal.finished(OperationKind.EXPANSION, Result.FAILURE, startedAt);
        }
        return status;
    }
}
