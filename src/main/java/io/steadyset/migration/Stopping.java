package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.CopyStage;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Move;
import io.steadyset.api.Reason;
import io.steadyset.api.StopStatus;
import io.steadyset.job.HelperJob;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.disruption.StopCondition;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts a finalizer on the pod and evicts it. The stopped pod's object stays, so the StatefulSet controller cannot start another
 * pod of that name. Every later write of the move gets a dry run first.
 */
public record Stopping(Migration migration, Move move) {
    /**
     * After a longer wait the copy is brought up to date first, so that the pod is not down for that, or for data that no longer fits.
     * The time triples with each such copy, so that a slow hook cannot keep the move from its stop.
     */
    private static final Duration COPY_IS_FRESH = Duration.ofSeconds(5);

    private static final int MOST_TRIPLINGS = 4;
    /** These end by themselves, or stall in their own words. */
    private static final Set<StopCondition> PASSING = Set.of(
            StopCondition.Window,
            StopCondition.Turn,
            StopCondition.OperatorStays,
            StopCondition.ImagePulled,
            StopCondition.VolumesNotGrowing,
            StopCondition.ApplicationReady);

    static Next run(Migration migration) {
        Move move = migration.move();
        Pod pod = migration.pod().orElse(null);
        if (!move.pod.isEmpty() && (pod == null || !pod.uid().equals(move.pod) || !pod.keepsName()))
            return migration.finalizerLifted();
        Stopping stopping = new Stopping(migration, move);
        if (pod != null && pod.keepsName() && (pod.terminating() || Placeholder.is(pod))) return stopping.awaitEnd(pod);
        migration.deleteJobs();
        return pod == null ? stopping.takeName() : stopping.stop(pod);
    }

    /** For an ordinal that is scaled away. */
    private Next takeName() {
        if (migration.presentSet().setSpec().hasOrdinal(move.ordinal))
            return awaitPod(migration.podName() + " to be created");
        Stop stop = question(Stop.Purpose.MOVE_WITHOUT_POD, migration.snapshot());
        Optional<Stop.Obstacle> obstacle = stop.obstacle();
        if (obstacle.isPresent()) return await(stop, obstacle.get());
        return dryRuns().then(() -> {
            migration.step().write(Placeholder.of(migration));
            return Next.acted(Activity.Stopping, "creating a placeholder for " + migration.podName());
        });
    }

    private Next stop(Pod pod) {
        Snapshot snapshot = migration.snapshot();
        if (pod.terminating()
                || !migration.presentSet().setSpec().hasOrdinal(pod.ordinal())
                || snapshot.pod(pod.name())
                        .filter(seen -> seen.uid().equals(pod.uid()))
                        .isEmpty()) return awaitPod(pod.name() + " to go");
        // The pod has come with a scale-up, and its restart is in no plan yet.
        if (requireNonNull(migration.status().plan).changes().stream()
                .noneMatch(change -> change.pods().contains(pod.name()))) return migration.enter(Move.Phase.Returning);
        Stop stop = question(
                migration.request().source() == MigrationSpec.Source.Empty ? Stop.Purpose.EMPTY : Stop.Purpose.MOVE,
                snapshot);
        boolean asking = migration.status().stop != null
                && migration.status().stop.condition.equals(StopCondition.ApplicationReady.name());
        Optional<Stop.Obstacle> obstacle = stop.obstacle();
        if (obstacle.isPresent()) return await(stop, obstacle.get());
        Optional<Problem> tooLong = pod.ready() ? Downtime.excess(migration) : Optional.empty();
        if (tooLong.isPresent()) return awaitCalm(tooLong.get());
        // No leader hands over for a copy that no longer fits, and no copy begins between two calls of a hook.
        if (isStale() && !asking) return copyAgain();
        return dryRuns()
                .then(() -> stop.consent()
                        .map(objection -> await(stop, objection))
                        .orElseGet(() -> isStale() ? copyAgain() : evict(stop, pod)));
    }

    private boolean isStale() {
        return migration.copies()
                && move.pod.isEmpty()
                && migration.overdue(
                        COPY_IS_FRESH.multipliedBy(Math.round(Math.pow(3, Math.min(move.refreshes, MOST_TRIPLINGS)))));
    }

    private Next awaitCalm(Problem tooLong) {
        if (migration.copies() && migration.overdue(Duration.ofMinutes(2))) return copyAgain();
        migration.step().report(tooLong);
        return await("a shorter estimate");
    }

    private Stop question(Stop.Purpose purpose, Snapshot snapshot) {
        return Stop.of(purpose, migration.request(), snapshot, move.ordinal, migration.step())
                .under(migration.options(), migration.status())
                .moving(migration.users().claims());
    }

    private Next copyAgain() {
        return migration.releaseForNow().then(() -> {
            move.refreshes++;
            migration.newAttempt();
            return migration.enter(Move.Phase.Copying);
        });
    }

    private Next evict(Stop stop, Pod pod) {
        Step step = migration.step();
        try {
            LiveSet set = migration.presentSet();
            if (!set.setSpec().ordered())
                migration
                        .observer()
                        .pods(set)
                        .standingPods()
                        .filter(other -> other.ordinal() != pod.ordinal())
                        .forEach(other -> ControllerHold.MIGRATION.label(step, other, true));
            List<String> finalizers = Stream.concat(pod.finalizers().stream(), Stream.of(Keys.MIGRATION))
                    .toList();
            // Admission may take the finalizer out again.
            if (!pod.keepsName()
                    && !new Pod(step.write(
                                    Write.metadataIfUnchanged(Kind.POD, pod, "finalizers", Json.tree(finalizers))))
                            .keepsName()) return migration.finalizerLifted();
            move.pod = pod.uid();
            step.store();
            return stop.evict()
                    .map(refusal -> await(stop, refusal))
                    .orElseGet(() -> Next.acted(Activity.Stopping, "evicting " + pod.name()));
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
            return migration.refused(e);
        }
    }

    /** The pod keeps no finalizer while the move waits, since someone else may want to replace it meanwhile. */
    private Next await(Stop stop, Stop.Obstacle obstacle) {
        if (obstacle.problem() == null && lasts(stop) && !PASSING.contains(obstacle.condition()))
            reportBlocked(obstacle.named(
                    migration.podName() + " is left running, since the move waits for " + obstacle.described()));
        return migration
                .releaseForNow()
                .then(() -> obstacle.await(Activity.Stopping, "stopping " + migration.podName()));
    }

    /** Obstacles that take turns are one long wait too. */
    private boolean lasts(Stop stop) {
        StopStatus record = migration.status().stop;
        return stop.lingers()
                || (record != null
                        && migration.overdue(Duration.ofMinutes(1))
                        && migration.now().isAfter(Instant.parse(record.since).plusSeconds(10)));
    }

    private void reportBlocked(String cause) {
        migration
                .step()
                .report(Problem.of(
                        Reason.MoveBlocked,
                        "statefulSetName",
                        cause,
                        "It goes on once that has changed. To give it up, delete the VolumeMigration."));
    }

    private Next awaitPod(String what) {
        if (migration.overdue(Duration.ofMinutes(1))) reportBlocked("the move waits for " + what);
        return await(what);
    }

    private Next await(String what) {
        return migration
                .releaseForNow()
                .then(() -> Next.polling(
                        Activity.Stopping, "waiting for " + what + " before stopping " + migration.podName(), 1000));
    }

    private Next dryRuns() {
        return (migration.copies() ? CopyJob.ofMove(migration, CopyStage.sync).dryRun() : Next.IDLE)
                .then(() -> Swap.forEach(migration, Swap::dryRun));
    }

    private Next awaitEnd(Pod pod) {
        if (move.stoppedAt == null) noteStop(pod);
        // A forced deletion says nothing of the containers. The pod's phase does.
        if (!pod.finished() && !pod.node().isEmpty())
            return pod.failsToStop(migration.now())
                    ? migration.interrupted(pod.name() + " is past its grace period and has not stopped")
                    : Next.polling(Activity.Stopping, "waiting for " + pod.name() + " to stop", 1000);
        migration.tryToDeleteJobs(
                HelperJob.measuring(move.parts.stream().map(part -> part.uid).toList()));
        if (migration.users().otherPod().isEmpty()) new OtherWriters(migration).watchFrom(pod);
        return migration.enter(Move.Phase.Syncing);
    }

    private void noteStop(Pod pod) {
        move.pod = pod.uid();
        if (Placeholder.is(pod)) return;
        move.node = pod.node();
        move.stoppedAt = pod.deleted()
                .minusSeconds(pod.metadata().path("deletionGracePeriodSeconds").asLong())
                .toString();
        migration
                .step()
                .announce(
                        EventReason.PodStopped, "Stopped " + pod.name() + ". It starts again once its data has moved");
    }
}
