package io.steadyset.operation.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Change;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.Move;
import io.steadyset.api.Options;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.pending.PendingChange;
import io.steadyset.plan.MigrationPlan;
import io.steadyset.plan.MigrationPlan.Item;
import io.steadyset.plan.MigrationRequest;
import io.steadyset.plan.PlanRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Between two moves: plans what is left, asks for approval, measures every volume, and begins the next move. It stops no pod. */
public final class Checking implements Operation {
    private static final String REASON = "Checking";

    /** The edit of the claim template may come just after the migration, in the same apply. */
    private static final Duration EDIT_AWAITED = Duration.ofSeconds(5);

    private static final Duration GROWTH_AWAITED = Duration.ofMinutes(3);

    @Override
    public Step next(View view) {
        Migration migration = new Migration(view);
        if (migration.state().move != null) return Step.IDLE;
        if (migration.state().failure != null || view.stored().terminating())
            // Without the role, none was made.
            return Step.later(() -> CopyJob.clear(migration)).ifFailed(ApiError::refused, error -> Step.IDLE);
        if (view.set() == null || view.presentSet().terminating()) return Interruption.ofAbsentSet(migration);
        Optional<String> edit = editUnderWay(migration);
        if (edit.isPresent())
            return Migration.poll(REASON, "waiting for " + edit.get() + " to change the claim templates", 1000);

        Snapshot snapshot = migration.snapshot();
        MigrationPlan plan = MigrationPlan.of(
                migration.request(),
                snapshot,
                new ClusterStorage(view.cluster(), view.resource()),
                migration
                        .steadySet()
                        .flatMap(owner -> new Options(owner.spec()).lastPods())
                        .map(Selector::new));
        if (!plan.problems().isEmpty()) return migration.fail(plan.problems().get(0));
        List<Item> left = plan.items().stream()
                .filter(item -> !isDone(view, item.claim().name()))
                .toList();
        Step listed = list(left);
        if (left.isEmpty()) return listed.then(end(migration, plan));

        List<Change> changes = plan.changes().stream()
                .filter(change -> !isDone(view, change.field()))
                .toList();
        PlanStatus recorded = requireNonNull(PlanRecord.next(view.status().plan, changes, view.stored()));
        Step planned = listed.edit(status -> status.plan = recorded);
        Optional<Problem> quota = Quotas.lacking(view.cluster().listIfAllowed(Kind.QUOTA, migration.namespace()), left);
        if (quota.isPresent()) return planned.report(quota.get()).blocked(Lock.EVERYTHING);
        Optional<String> asks = changes.stream()
                .flatMap(change -> Stream.ofNullable(change.approval()))
                .findFirst();
        if (asks.isPresent() && !PlanRecord.approved(recorded, view.stored()))
            return planned.then(Migration.poll(
                    "AwaitingApproval",
                    Names.few(changes.stream().map(Change::field).toList()) + ": " + asks.get()
                            + ". To go ahead: kubectl annotate volumemigration "
                            + view.stored().name() + " -n " + migration.namespace() + " --overwrite " + Keys.APPROVE
                            + "=" + recorded.id(),
                    60_000));
        Optional<Claim> growing = left.stream()
                .map(Item::claim)
                .filter(claim -> isGrowing(view, snapshot, claim))
                .findFirst();
        if (growing.isPresent())
            return planned.then(
                    Migration.poll(REASON, "waiting for " + growing.get().name() + " to finish growing", 1000));
        return planned.then(Step.later(
                () -> measure(migration, snapshot, left).then(Step.later(() -> begin(migration, snapshot, left)))));
    }

    /**
     * A volume that is moved out between the two halves of its growth keeps a file system smaller than any claim for it says. An edit
     * of the template asks for the growth just before the set is recreated.
     */
    private static boolean isGrowing(View view, Snapshot snapshot, Claim claim) {
        List<JsonNode> conditions =
                claim.status().path("conditions").valueStream().toList();
        return claim.capacity().below(claim.request())
                && snapshot.podMounting(claim).isPresent()
                && conditions.stream()
                        .noneMatch(condition -> condition.path("type").asText().endsWith("Error"))
                && Stream.concat(
                                Stream.of(view.presentSet().created()),
                                conditions.stream()
                                        .flatMap(condition -> Stream.ofNullable(condition
                                                .path("lastTransitionTime")
                                                .textValue()))
                                        .map(Instant::parse))
                        .anyMatch(since -> view.now().isBefore(since.plus(GROWTH_AWAITED)));
    }

    private static Optional<String> editUnderWay(Migration migration) {
        LiveSet set = migration.view().presentSet();
        Function<SetSpec, List<String>> wanted = spec -> spec.claimTemplates().stream()
                .filter(ClaimTemplate::hasSize)
                .map(MigrationPlan::wanted)
                .toList();
        List<String> live = wanted.apply(set.setSpec());
        if (!live.containsAll(wanted.apply(PendingChange.wanted(set)))) return Optional.of("the pending change");
        return migration
                .steadySet()
                .filter(owner -> !live.containsAll(wanted.apply(new SetSpec(owner.spec()))))
                .map(owner -> "SteadySet " + owner.name())
                .or(() -> migration.view().cluster().changesOf(set).stream()
                        .filter(change -> !change.finished()
                                && !change.applied()
                                && !live.containsAll(wanted.apply(new SetSpec(change.appliedTo(set.setSpec())))))
                        .map(change -> "StatefulSetChange " + change.name())
                        .findFirst());
    }

    private static Optional<MigratedClaim> entry(View view, String claim) {
        return requireNonNull(view.status().claims).stream()
                .filter(each -> each.name.equals(claim))
                .findFirst();
    }

    private static boolean isDone(View view, String claim) {
        return entry(view, claim)
                .filter(found -> found.state == MigratedClaim.State.Done)
                .isPresent();
    }

    /** Keeps {@code status.claims} to what is done and what is left. */
    private static Step list(List<Item> left) {
        return Step.begin().edit(status -> {
            Map<String, MigratedClaim> known = new LinkedHashMap<>();
            requireNonNull(status.claims).forEach(claim -> known.put(claim.name, claim));
            List<MigratedClaim> claims = new ArrayList<>(known.values().stream()
                    .filter(claim -> claim.state == MigratedClaim.State.Done)
                    .toList());
            for (Item item : left) {
                MigratedClaim claim = known.getOrDefault(item.claim().name(), new MigratedClaim());
                claim.name = item.claim().name();
                claims.add(claim);
            }
            status.claims = claims;
        });
    }

    /** Idle means complete, so the claims are compared with their templates once more. */
    private static Step end(Migration migration, MigrationPlan plan) {
        View view = migration.view();
        if (migration.request().source() == MigrationRequest.Source.Copy
                && !plan.items().isEmpty())
            return migration.fail(Problem.of(
                    Reason.Superseded,
                    plan.items().get(0).template().field(),
                    Names.few(plan.items().stream()
                                    .map(item -> item.claim().name())
                                    .toList()) + " moved, and the template has changed since",
                    "Create a new VolumeMigration."));
        return view.status().plan == null
                        && view.now().isBefore(view.stored().created().plus(EDIT_AWAITED))
                ? Migration.poll(REASON, "no claim differs from its template", 1000)
                : CopyJob.clear(migration);
    }

    /** Idle once every volume is known to fit. */
    private static Step measure(Migration migration, Snapshot snapshot, List<Item> left) {
        if (migration.request().source() != MigrationRequest.Source.Copy) return Step.IDLE;
        Function<Item, MigratedClaim> known =
                item -> entry(migration.view(), item.claim().name()).orElseThrow();
        for (Item item : left) {
            long bytes = requireNonNullElse(known.apply(item).bytesUsed, 0L);
            if (!MigrationPlan.fits(bytes, item.template()))
                return migration.fail(Problem.of(
                        Reason.DoesNotFit,
                        item.template().field(),
                        item.claim().name() + " holds " + Names.bytes(bytes) + ", which leaves no tenth to spare in "
                                + item.template().request(),
                        "Give the claim template a larger size, and create a new VolumeMigration."));
        }
        List<Item> unknown = left.stream()
                .filter(item -> known.apply(item).bytesUsed == null && MigrationPlan.shareable(item.claim()))
                .toList();
        if (unknown.isEmpty()) return Step.IDLE;
        // The order of the moves changes with the pods' health, and this one must not.
        int ordinal =
                unknown.stream().mapToInt(item -> item.claim().ordinal()).max().orElseThrow();
        List<Item> now = unknown.stream()
                .filter(item -> item.claim().ordinal() == ordinal)
                .toList();
        CopyJob job = new CopyJob(
                migration,
                CopyStage.measure,
                ordinal,
                node(snapshot, now.get(0)),
                now.stream()
                        .map(item -> new CopyJob.Mount(
                                item.template().name(), item.claim().name(), "", "0:0"))
                        .toList());
        return Step.all(now.stream()
                        .map(item -> Migration.editClaim(
                                item.claim().name(), claim -> claim.state = MigratedClaim.State.Checking)))
                .then(job.run(
                        REASON,
                        report -> Step.all(IntStream.range(0, now.size())
                                        .mapToObj(index -> Migration.editClaim(
                                                now.get(index).claim().name(), claim -> {
                                                    claim.state = MigratedClaim.State.Pending;
                                                    claim.bytesUsed = report.volumes.get(index).bytesUsed;
                                                    claim.bytesTotal = report.volumes.get(index).bytesUsed;
                                                    claim.inodesUsed = report.volumes.get(index).inodesUsed;
                                                })))
                                .acted(REASON, "measuring the volumes")));
    }

    private static String node(Snapshot snapshot, Item item) {
        return snapshot.podMounting(item.claim()).map(Pod::node).orElse("");
    }

    private static Step begin(Migration migration, Snapshot snapshot, List<Item> left) {
        Item first = left.get(0);
        Move move = new Move();
        move.ordinal = first.claim().ordinal();
        move.since = migration.view().now().toString();
        move.node = node(snapshot, first);

        move.parts = left.stream()
                .filter(item -> item.claim().ordinal() == move.ordinal)
                .map(item -> part(migration, item))
                .toList();
        if (migration.request().source() == MigrationRequest.Source.Empty) {
            Optional<Problem> down = Neighbours.againstEmptying(
                    snapshot, move.ordinal, migration.view().now());
            if (down.isPresent()) return migration.fail(down.get());
        }
        return Step.begin()
                .edit(status -> requireNonNull(status.migration).move = move)
                .then(Step.all(move.parts.stream()
                        .map(part ->
                                Migration.editClaim(part.claim, claim -> claim.state = MigratedClaim.State.Copying))))
                .announce(
                        "Moving",
                        "Moving "
                                + Names.few(move.parts.stream()
                                        .map(part -> part.claim)
                                        .toList()))
                .acted("Copying", "moving " + first.claim().name());
    }

    private static Move.Part part(Migration migration, Item item) {
        Move.Part part = new Move.Part();
        part.claim = item.claim().name();
        part.uid = item.claim().uid();
        part.template = item.template().name();
        part.wanted = MigrationPlan.wanted(item.template());
        part.from = item.claim().volumeName();
        part.incoming =
                item.previous() != null ? item.previous().name() : part.claim + "-" + migration.id() + "-incoming";
        part.previous = part.claim + "-" + migration.id() + "-previous";
        return part;
    }
}
