package io.steadyset.migration;

import io.steadyset.api.Activity;
import io.steadyset.api.Change;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Reason;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.model.VolumeMigration;
import io.steadyset.step.Next;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** When nothing is left to move. Idle means that the migration is complete, so the claims are compared with their templates once more. */
record Conclusion(Migration migration, VolumeMigration request) {
    /** The edit of the claim template may come just after the migration, in the same apply. */
    private static final Duration EDIT_AWAITED = Duration.ofSeconds(5);

    Next end(MigrationPlan plan, Snapshot snapshot) {
        // An autoscaler may have grown a claim since its move.
        List<MigrationPlan.Item> unlike = plan.items().stream()
                .filter(item -> item.claim().autoscaled().isEmpty()
                        || !item.target().hasKindOf(item.claim())
                        || Placement.of(request)
                                .filter(wanted -> wanted.excludes(item.claim(), migration.storage()))
                                .isPresent())
                .toList();
        if (migration.copies() && !unlike.isEmpty())
            return migration.fail(Problem.of(
                    Reason.Superseded,
                    unlike.get(0).target().field(),
                    Names.few(unlike.stream().map(item -> item.claim().name()).toList())
                            + " moved, and the claim or its template has changed since",
                    "Create a new VolumeMigration."));
        if (request.readSpec().to() == null
                && request.readSpec().placement() != null
                && migration.status().plan == null)
            return migration.fail(Problem.of(
                    Reason.NothingToMove,
                    "placement",
                    "no volume keeps its pod from moving "
                            + Placement.of(request).orElseThrow(),
                    "Check the name. " + Placement.FREE));
        ClusterStorage storage = migration.storage();
        Optional<Problem> missed = Placement.of(request)
                .flatMap(wanted -> snapshot.standingPods()
                        .filter(pod -> request.covers(pod.ordinal()))
                        .flatMap(pod -> wanted.missedBy(pod, storage).stream())
                        .findFirst());
        if (missed.isPresent() && migration.status().plan != null) return migration.fail(missed.get());
        return (request.hasTarget() ? Next.IDLE : endWithoutTarget()).then(() -> {
            migration.deleteJobs();
            return Next.IDLE;
        });
    }

    private Next endWithoutTarget() {
        PlanStatus shown = migration.status().plan;
        if (shown != null) {
            List<String> unmoved = shown.changes().stream()
                    .map(Change::field)
                    .filter(claim -> !migration.hasMoved(claim)
                            && migration
                                    .claim(claim)
                                    .filter(found -> !found.terminating())
                                    .isPresent())
                    .toList();
            return unmoved.isEmpty()
                    ? Next.IDLE
                    : migration.fail(Problem.of(
                            Reason.Superseded,
                            "to",
                            "it is not set, and the claim template or an autoscaler's growth no longer asks for the planned move of "
                                    + Names.few(unmoved),
                            "If that move is still wanted, create a VolumeMigration with to."));
        }
        if (migration.now().isBefore(request.created().plus(EDIT_AWAITED)))
            return Next.polling(Activity.Checking, "no claim differs from its template", 1000);
        return migration.fail(
                Problem.of(
                        Reason.NothingToMove,
                        "to",
                        "it is not set, and no claim needs a new volume to be as the live claim template says",
                        "If an edit of the template was refused, correct that. Else create a VolumeMigration with to.size or to.storageClassName."));
    }
}
