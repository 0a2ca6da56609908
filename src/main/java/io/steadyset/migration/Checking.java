package io.steadyset.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Activity;
import io.steadyset.api.Change;
import io.steadyset.api.EventReason;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Move;
import io.steadyset.api.Options;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.job.HelperJob;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.VolumeMigration;
import io.steadyset.set.disruption.Application;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.set.disruption.LastMember;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.disruption.StopCondition;
import io.steadyset.set.disruption.StopOrder;
import io.steadyset.set.plan.PlanRecord;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Between two moves: plans what is left, asks for approval, measures every volume, and begins the next move. It stops no pod. */
public record Checking(Migration migration, VolumeMigration request, MigrationStatus status) {

    static Next run(Migration migration) {
        if (!releaseController(migration))
            return Next.polling(Activity.Checking, "waiting for the API server to let go of the other pods", 200);
        if (migration.state().failure != null || migration.request().terminating()) {
            migration.tryToDeleteJobs(HelperJob.ofMigration(migration.uid()));
            if (migration.set() != null && migration.status().stop != null)
                new LastMember(
                                migration.request(),
                                migration.observer().pods(migration.presentSet()),
                                migration.options(),
                                migration.status(),
                                migration.step())
                        .end();
            return Next.IDLE;
        }
        if (migration.set() == null || migration.presentSet().terminating()) return Interruption.ofAbsentSet(migration);
        return new Checking(migration, migration.request(), migration.status()).check();
    }

    private Next check() {
        Optional<String> edit = request.hasTarget() ? Optional.empty() : editUnderWay();
        if (edit.isPresent()) return awaitEdit(edit.get());
        migration.state().editAwaitedSince = null;
        Snapshot snapshot = migration.snapshot();
        Options options = migration.options();

        MigrationPlan plan = MigrationPlan.of(
                request, snapshot, migration.storage(), StopOrder.leaders(options.restarts(), status.stop));
        if (!plan.problems().isEmpty()) return migration.fail(plan.problems().get(0));

        List<MigrationPlan.Item> left = plan.items().stream()
                .filter(item -> !migration.hasMoved(item.claim().name()))
                .toList();
        list(left);
        if (left.isEmpty())
            return new LastMember(request, snapshot, options, status, migration.step())
                    .await()
                    .then(() -> new Conclusion(migration, request).end(plan, snapshot));
        List<Change> changes = plan.changes().stream()
                .filter(change -> !migration.hasMoved(change.field()))
                .toList();
        PlanStatus recorded = record(plan, changes);
        status.plan = recorded;

        Optional<Problem> quota =
                Quotas.lacking(migration.cluster().listIfAllowed(Kind.QUOTA, migration.namespace()), left);
        if (quota.isPresent()) {
            migration.step().report(quota.get());
            return new Next.Blocked(Lock.EVERYTHING);
        }
        Optional<String> gate = changes.stream()
                .flatMap(change -> Stream.ofNullable(change.approval()))
                .findFirst();
        if (gate.isPresent() && !PlanRecord.approved(recorded, request))
            return Next.polling(
                    Activity.AwaitingApproval,
                    PlanRecord.approvalRequest(
                            changes.stream().map(Change::field).toList(), gate.get(), request, recorded),
                    60_000);
        Optional<Claim> growing = left.stream()
                .map(MigrationPlan.Item::claim)
                .filter(claim -> snapshot.isGrowing(claim, migration.now()))
                .findFirst();
        if (growing.isPresent()) return poll("waiting for " + growing.get().name() + " to finish growing");
        Optional<Stop.Obstacle> queued = StopCondition.noTurn(
                migration.step(), snapshot.pods().stream().anyMatch(pod -> pod.hurried(migration.presentSet())));
        if (queued.isPresent()) return queued.get().await(Activity.Queued, "copying");
        // A cordon is said at once, and not after the volumes are measured.
        nextMove(snapshot, left, options);
        return Measurement.of(migration, snapshot, left)
                .then(() -> learnLeaders(snapshot, options, left))
                .then(() -> begin(snapshot, nextMove(snapshot, left, options)));
    }

    /** After a move, wakes a controller that was denied a pod meanwhile. Returns false while the move's hold is still in force. */
    private static boolean releaseController(Migration migration) {
        LiveSet set = migration.set();
        if (set == null || migration.state().held == null) return true;
        Optional<Pod> due = ControllerHold.denied(migration.observer().pods(set));
        if (due.isPresent() && ControllerHold.MIGRATION.holds(migration.cluster(), due.get())) return false;
        due.ifPresent(pod -> ControllerHold.wakeController(migration.step(), pod));
        migration.state().held = null;
        return true;
    }

    /** The leader's volumes move last. Its copy would be in vain if that were found out only at its stop. */
    private Next learnLeaders(Snapshot snapshot, Options options, List<MigrationPlan.Item> left) {
        Stop stop = Stop.of(
                        Stop.Purpose.MOVE,
                        request,
                        snapshot,
                        left.get(0).claim().ordinal(),
                        migration.step())
                .under(options, status);
        return left.stream().map(item -> item.claim().ordinal()).distinct().count() < 2
                        || new Application(stop).learnLeaders()
                ? Next.IDLE
                : Next.polling(Activity.WaitingForApplication, "asking which member is the leader", 250);
    }

    private Next awaitEdit(String editor) {
        String since = requireNonNullElse(
                migration.state().editAwaitedSince, migration.now().toString());
        migration.state().editAwaitedSince = since;
        if (migration.now().isAfter(Instant.parse(since).plusSeconds(60)))
            migration
                    .step()
                    .report(Problem.of(
                            Reason.MoveBlocked,
                            "to",
                            "it is not set, and " + editor + " has yet to change the claim templates",
                            "See what that waits for, and approve or cancel it: kubectl steadyset status -n "
                                    + request.namespace() + " " + request.setName()));
        return poll("waiting for " + editor + " to change the claim templates");
    }

    private static Next poll(String message) {
        return Next.polling(Activity.Checking, message, 1000);
    }

    /** An approval is for the volumes that the plan showed. Only a size that follows an autoscaler's growth may change under it. */
    private PlanStatus record(MigrationPlan plan, List<Change> left) {
        PlanStatus before = status.plan;
        Set<String> grown = plan.items().stream()
                .filter(item -> item.claim().autoscaled().isPresent()
                        && item.target().request().same(item.claim().request()))
                .map(item -> item.claim().name())
                .collect(Collectors.toSet());
        if (before != null
                && before.changes().stream()
                        .anyMatch(shown -> left.stream()
                                .anyMatch(change -> change.field().equals(shown.field())
                                        && !(grown.contains(change.field())
                                                ? withoutSize(change).equals(withoutSize(shown))
                                                : Objects.equals(change.to(), shown.to())))))
            before = before.finished();
        PlanStatus next = requireNonNull(PlanRecord.next(before, left, request));
        if (before != null && next.id().equals(before.id())) return next;
        return PlanRecord.status(
                next.id(),
                next.serial(),
                next.digest(),
                plan.explained(request, migration.presentSet().setSpec(), migration.storage()).stream()
                        .filter(change -> !migration.hasMoved(change.field()))
                        .toList());
    }

    private static String withoutSize(Change change) {
        return String.valueOf(change.to()).replaceFirst("^\\S+", "");
    }

    /** Who is about to give the set other claim templates. */
    Optional<String> editUnderWay() {
        LiveSet set = migration.presentSet();
        Function<SetSpec, List<String>> wanted = spec -> spec.claimTemplates().stream()
                .filter(ClaimTemplate::hasSize)
                .map(MigrationPlan::wanted)
                .toList();
        List<String> live = wanted.apply(set.setSpec());
        if (!live.containsAll(wanted.apply(PendingChange.wanted(set)))) return Optional.of("the pending change");
        return migration
                .steadySet()
                .filter(owner -> !live.containsAll(wanted.apply(owner.setSpec())))
                .map(owner -> "SteadySet " + owner.name())
                .or(() -> migration.observer().changesOf(request.set()).stream()
                        .filter(change -> change.inLine()
                                && !live.containsAll(wanted.apply(new SetSpec(change.appliedTo(set.setSpec())))))
                        .map(change -> "StatefulSetChange " + change.name())
                        .findFirst());
    }

    /** Keeps {@code status.claims} to what is done and what is left. */
    private void list(List<MigrationPlan.Item> left) {
        List<MigratedClaim> claims = new ArrayList<>(status.claims.stream()
                .filter(claim -> claim.state == MigratedClaim.State.Done)
                .toList());
        for (MigrationPlan.Item item : left) {
            MigratedClaim claim = migration.entry(item.claim().name()).orElseGet(MigratedClaim::new);
            claim.name = item.claim().name();
            claims.add(claim);
        }
        status.claims = claims;
    }

    /** Throws a refusal if that member could run nowhere afterwards. */
    private Move nextMove(Snapshot snapshot, List<MigrationPlan.Item> left, Options options) {
        int ordinal = Collections.min(
                        left, MigrationPlan.order(snapshot, StopOrder.leaders(options.restarts(), status.stop)))
                .claim()
                .ordinal();
        return new Moves(migration, snapshot, Map.of())
                .of(left.stream()
                        .filter(item -> item.claim().ordinal() == ordinal)
                        .toList());
    }

    private Next begin(Snapshot snapshot, Move move) {
        Optional<Problem> lastCopy = request.source() == MigrationSpec.Source.Empty
                ? MigrationPlan.againstEmptying(snapshot, move.ordinal, migration.now())
                : Optional.empty();
        if (lastCopy.isPresent()) return migration.fail(lastCopy.get());
        migration.state().move = move;
        migration.entries().forEach(claim -> claim.state = MigratedClaim.State.Copying);
        migration
                .step()
                .announce(
                        EventReason.Moving,
                        "Moving "
                                + Names.few(move.parts.stream()
                                        .map(part -> part.claim)
                                        .toList()));
        return Next.acted(Activity.Copying, "moving " + move.parts.get(0).claim);
    }
}
