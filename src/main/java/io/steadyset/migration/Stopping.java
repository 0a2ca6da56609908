package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.CopyStage;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Move;
import io.steadyset.job.HelperJob;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.set.disruption.Stop;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Puts a finalizer on the pod and evicts it. The stopped pod's object stays, so the StatefulSet controller cannot start another
 * pod of that name. Every later write of the move gets a dry run first.
 */
public record Stopping(Migration migration, Move move) {
    /** After a longer wait the copy is brought up to date first, so that the pod is not down for that. */
    private static final Duration COPY_IS_FRESH = Duration.ofMinutes(5);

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
            return await(migration.podName() + " to be created");
        Optional<Stop.Obstacle> obstacle =
                question(Stop.Purpose.MOVE_WITHOUT_POD, migration.snapshot()).obstacle();
        if (obstacle.isPresent()) return await(obstacle.get());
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
                        .isEmpty()) return await(pod.name() + " to go");
        // The pod has come with a scale-up, and its restart is in no plan yet.
        if (requireNonNull(migration.status().plan).changes().stream()
                .noneMatch(change -> change.pods().contains(pod.name()))) return migration.enter(Move.Phase.Returning);
        Stop stop = question(
                migration.request().source() == MigrationSpec.Source.Empty ? Stop.Purpose.EMPTY : Stop.Purpose.MOVE,
                snapshot);
        Optional<Stop.Obstacle> obstacle = stop.obstacle();
        if (obstacle.isPresent()) return await(obstacle.get());
        if (migration.overdue(COPY_IS_FRESH) && migration.copies())
            return migration.releaseForNow().then(this::copyAgain);
        return dryRuns().then(() -> stop.consent().map(this::await).orElseGet(() -> evict(stop, pod)));
    }

    private Stop question(Stop.Purpose purpose, Snapshot snapshot) {
        return Stop.of(purpose, migration.request(), snapshot, move.ordinal, migration.step())
                .under(migration.options(), migration.status())
                .moving(migration.users().claims());
    }

    private Next copyAgain() {
        migration.newAttempt();
        return migration.enter(Move.Phase.Copying);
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
                    .map(this::await)
                    .orElseGet(() -> Next.acted(Activity.Stopping, "evicting " + pod.name()));
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
            return migration.refused(e);
        }
    }

    /** The pod keeps no finalizer while the move waits, since someone else may want to replace it meanwhile. */
    private Next await(Stop.Obstacle obstacle) {
        return migration
                .releaseForNow()
                .then(() -> obstacle.await(Activity.Stopping, "stopping " + migration.podName()));
    }

    private Next await(String what) {
        return migration
                .releaseForNow()
                .then(() -> Next.polling(
                        Activity.Stopping, "waiting for " + what + " before stopping " + migration.podName(), 1000));
    }

    private Next dryRuns() {
        if (migration.copies()) CopyJob.ofMove(migration, CopyStage.sync).dryRun();
        return Swap.forEach(migration, Swap::dryRun);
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
