package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.CopyStage;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Move;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Snapshot;
import io.steadyset.model.VolumeMigration;
import io.steadyset.set.disruption.Scheduling;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.disruption.StopCondition;
import io.steadyset.step.Cluster;
import io.steadyset.step.Step;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the checks of a migration that does not exist yet, with reads and dry runs only, and with the rights of whoever asks. */
public final class Rehearsal {
    /** Those that write nothing, and that the time of day does not decide. */
    private static final List<StopCondition> CONDITIONS = List.of(
            StopCondition.VolumesUnshared,
            StopCondition.NoOtherOperation,
            StopCondition.OtherMembersAvailable,
            StopCondition.RolloutOver,
            StopCondition.SuccessorAdmitted,
            StopCondition.DisruptionBudget);

    /** What would stall it. */
    public final Set<Problem> problems = new LinkedHashSet<>();
    /** What it would wait for, and what could not be checked; whole sentences. */
    public final Set<String> notes = new LinkedHashSet<>();

    private final Migration migration;
    private final Snapshot snapshot;
    private final Map<String, String> elsewhere = new HashMap<>();

    private Rehearsal(Migration migration, Snapshot snapshot) {
        this.migration = migration;
        this.snapshot = snapshot;
    }

    /** @param step only its cluster and its clock are used */
    public static Rehearsal of(VolumeMigration wanted, Snapshot snapshot, MigrationPlan plan, Step step) {
        LiveSet set = requireNonNull(snapshot.set());
        VolumeMigration request = new VolumeMigration(wanted.json().deepCopy());
        request.json().withObject("/metadata").put("uid", UUID.randomUUID().toString());
        // The operator's image is not known here, and no container starts.
        Means means = Means.withImage(
                set.spec().at("/template/spec/containers/0/image").asText());
        Rehearsal rehearsal = new Rehearsal(new Migration(request, new MigrationStatus(), set, means, step), snapshot);
        rehearsal.attempt(rehearsal::checkEdits);
        plan.items().stream()
                .filter(item -> item.previous() == null)
                .map(MigrationPlan.Item::className)
                .distinct()
                .forEach(name -> rehearsal.attempt(() -> rehearsal.checkDriver(name)));
        plan.items().stream()
                .collect(Collectors.groupingBy(item -> item.claim().ordinal(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(items -> rehearsal.attempt(() -> rehearsal.checkMember(items)));
        return rehearsal;
    }

    private void attempt(Runnable check) {
        try {
            check.run();
        } catch (Refusal refusal) {
            problems.add(refusal.problem());
        } catch (ApiError e) {
            if (e.unauthorised())
                notes.add("Some checks need rights that you lack. The operator makes them before any pod stops.");
            else if (e.refused()) problems.add(e.problem("job"));
            else throw e;
        }
    }

    private void checkEdits() {
        new Checking(migration, migration.request(), migration.status())
                .editUnderWay()
                .ifPresent(editor -> notes.add("The claim templates are about to be changed by " + editor
                        + (migration.request().hasTarget() ? "." : ", and it would wait for that.")));
    }

    /** Not every provisioner has a CSIDriver, so this is no refusal. */
    private void checkDriver(String className) {
        Cluster cluster = migration.cluster();
        migration
                .storage()
                .find(Kind.STORAGE_CLASS, className)
                .filter(found -> !CarryOver.isByHand(found))
                .ifPresent(found -> {
                    String driver = found.json().path("provisioner").asText();
                    if (snapshot.claims().stream()
                                    .noneMatch(claim ->
                                            claim.bound() && claim.provisioner().equals(driver))
                            && cluster.find(Kind.CSI_DRIVER, "", driver).isEmpty()
                            && cluster.where(
                                            Kind.VOLUME,
                                            "",
                                            volume -> volume.annotation("pv.kubernetes.io/provisioned-by")
                                                    .equals(driver))
                                    .isEmpty())
                        notes.add("StorageClass " + className + " may have no driver: there is no CSIDriver " + driver
                                + ", and no volume of it.");
                });
    }

    private void checkMember(List<MigrationPlan.Item> items) {
        migration.state().move = null;
        Move move = new Moves(migration, snapshot, elsewhere).of(items);
        move.since = Instant.EPOCH.toString();
        migration.state().move = move;
        if (move.nodes != null) elsewhere.put(migration.podName(), move.nodes.get(0));
        boolean back = migration.request().source() == MigrationSpec.Source.Previous;
        if (!back) {
            attempt(() -> CopyJob.ofMove(migration, migration.copies() ? CopyStage.sync : CopyStage.provision)
                    .dryRun());
            for (int index = 0; index < items.size(); index++) {
                int at = index;
                attempt(() -> Copying.dryRun(migration, items.get(at), move.parts.get(at)));
            }
        }
        if (move.remote != null)
            Quotas.lackingForJobs(migration.cluster().listIfAllowed(Kind.QUOTA, migration.namespace()), 2)
                    .ifPresent(problems::add);
        if (move.nodes == null && !back)
            Scheduling.node(migration.cluster(), move.node)
                    .filter(node -> node.taintAgainst(snapshot.pod(migration.podName())
                                    .orElseThrow()
                                    .lastingSpec())
                            .isPresent())
                    .ifPresent(
                            node -> notes.add(
                                    "Node " + node.name()
                                            + " takes no more pods. If a new volume belongs to it, the move would stall; see --off-node."));
        boolean stops = snapshot.pod(migration.podName()).isPresent();
        Stop stop = Stop.of(
                        stops ? Stop.Purpose.MOVE : Stop.Purpose.MOVE_WITHOUT_POD,
                        migration.request(),
                        snapshot,
                        move.ordinal,
                        migration.step())
                .moving(migration.users().claims());
        for (StopCondition condition : Stream.concat(
                        CONDITIONS.stream(),
                        Stream.of(StopCondition.NodeSchedulable).filter(any -> back))
                .toList())
            attempt(() -> stop.obstacleAmong(List.of(condition)).ifPresent(obstacle -> {
                if (obstacle.problem() != null) problems.add(obstacle.stall());
                else notes.add("It would wait for " + obstacle.described() + ".");
            }));
    }
}
