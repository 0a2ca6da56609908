package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.MigrationState;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Move;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.job.HelperJob;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.model.Write;
import io.steadyset.set.Observer;
import io.steadyset.set.disruption.ClaimUsers;
import io.steadyset.step.Cluster;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reconcile of a VolumeMigration as its phases see it. Each lookup is a new read.
 *
 * @param set null while the StatefulSet is absent
 */
record Migration(
        VolumeMigration request,
        MigrationStatus status,
        @Nullable LiveSet set,
        Means means,
        Step step) {

    /**
     * Takes the next step. Idle once the migration has nothing left to do. The ordinals move one at a time:
     *
     * <ol>
     *   <li>{@link Checking}, between two moves: plan, ask for approval, and measure.
     *   <li>{@link Copying}: fill the new volumes while the pod runs.
     *   <li>{@link Stopping}: evict the pod. A finalizer keeps the pod's object, so that no new pod can have its name.
     *   <li>{@link Syncing}: copy and compare the rest.
     *   <li>{@link Swapping}: give the claims' names to the new volumes.
     *   <li>{@link Starting}: lift the finalizer, and wait for the new pod.
     * </ol>
     *
     * An {@link Interruption} leads through {@link Returning} until Swapping begins. So does a failure, until the swap's point of
     * no return.
     */
    Next advance() {
        return Interruption.run(this).then(this::runPhase);
    }

    Next runPhase() {
        if (state().move == null) return Checking.run(this);
        // A move that waits to stop its pod asks for the turn as any stop does.
        if (move().phase != Move.Phase.Stopping || !move().pod.isEmpty()) step.turn(true);

        return switch (move().phase) {
            case Copying -> Copying.run(this);
            case Stopping -> Stopping.run(this);
            case Syncing -> Syncing.run(this);
            case Swapping -> Swapping.run(this);
            case Starting -> Starting.run(this);
            case Returning -> Returning.run(this);
        };
    }

    Supplier<String> image() {
        return means.image();
    }

    MigrationState state() {
        return status.migration;
    }

    Move move() {
        return requireNonNull(state().move);
    }

    boolean copies() {
        return request.source() == MigrationSpec.Source.Copy;
    }

    LiveSet presentSet() {
        return requireNonNull(set);
    }

    Cluster cluster() {
        return step.cluster();
    }

    Instant now() {
        return step.now();
    }

    String namespace() {
        return request.namespace();
    }

    String uid() {
        return request.uid();
    }

    /** Differs between migrations, and between the attempts of one migration. */
    String id() {
        return Json.digest(uid() + state().attempt).substring(0, 8);
    }

    String podName() {
        return request.set().pod(move().ordinal);
    }

    Optional<Pod> pod() {
        return cluster().get(Kind.POD, namespace(), podName()).map(Pod::new);
    }

    /** The stopped pod, while it has the migration's finalizer. As long as it exists, no other pod has had its name. */
    Optional<Pod> keptPod() {
        return pod().filter(pod -> pod.uid().equals(move().pod) && pod.keepsName());
    }

    Optional<Claim> claim(String name) {
        return cluster().get(Kind.CLAIM, namespace(), name).map(Claim::new);
    }

    /** The claim that the move began with, unless someone has deleted it. */
    Optional<Claim> original(Move.Part part) {
        return claim(part.claim).filter(claim -> claim.uid().equals(part.uid) && !claim.terminating());
    }

    /** Whether a Job may mount each old claim while the pod runs. */
    boolean readsLive() {
        return move().parts.stream()
                .allMatch(part -> original(part).filter(request::readsLive).isPresent());
    }

    /** The claim's entry in {@code status.claims}. */
    Optional<MigratedClaim> entry(String claim) {
        return status.claims.stream().filter(each -> each.name.equals(claim)).findFirst();
    }

    /** The entries of the move's claims. */
    Stream<MigratedClaim> entries() {
        return move().parts.stream().flatMap(part -> entry(part.claim).stream());
    }

    Optional<ClaimTemplate> template(Move.Part part) {
        return Optional.ofNullable(set).flatMap(live -> live.setSpec().claimTemplate(part.template));
    }

    Optional<Stored> ownNamespace() {
        return cluster().find(Kind.NAMESPACE, "", namespace());
    }

    ClusterStorage storage() {
        return new ClusterStorage(cluster(), request.set());
    }

    Optional<Volume> volume(String name) {
        return Volume.named(cluster(), name);
    }

    /** The volume, while it bears this migration's record. */
    Optional<Volume> swapping(String name) {
        return volume(name).filter(volume -> volume.label(Keys.MIGRATION).equals(uid()));
    }

    /** The point of no return: a new volume is reserved for its claim's name. */
    boolean committed() {
        return move().parts.stream()
                .anyMatch(part -> swapping(part.to)
                        .filter(volume -> volume.reservedFor(part.claim))
                        .isPresent());
    }

    Observer observer() {
        return new Observer(cluster());
    }

    Snapshot snapshot() {
        return observer().podsAndClaims(presentSet());
    }

    Optional<SteadySet> steadySet() {
        return presentSet().hasSteadySet() ? observer().steadySet(request.set()) : Optional.empty();
    }

    Options options() {
        return observer().options(presentSet());
    }

    /** Who else has the move's old and new claims. */
    ClaimUsers users() {
        return new ClaimUsers(
                cluster(),
                namespace(),
                podName(),
                move().parts.stream()
                        .flatMap(part -> Stream.of(part.claim, part.incoming))
                        .toList());
    }

    /** Whether the move has been in its phase for longer than this. */
    boolean overdue(Duration patience) {
        return now().isAfter(Instant.parse(move().since).plus(patience));
    }

    /** The next reconcile finds the phase stored, and only that one acts on it. */
    Next enter(Move.Phase phase) {
        move().phase = phase;
        move().since = now().toString();
        if (phase == Move.Phase.Returning)
            return Next.acted(Activity.Returning, "taking back the move of " + podName());
        entries().forEach(claim -> claim.state = MigratedClaim.State.valueOf(phase.name()));
        return Next.acted(Activity.valueOf(phase.name()), "moving the volumes of " + podName());
    }

    /** Later Jobs get new names. */
    void newAttempt() {
        state().attempt++;
    }

    Next endMove() {
        if (!move().pod.isEmpty()) state().held = true;
        newAttempt();
        state().move = null;
        return Next.acted(Activity.Checking, "planning what is left");
    }

    /** Ends the migration, once the pod is back on its old volumes. */
    Next fail(Problem problem) {
        noteFailure(problem);
        return state().move == null ? Next.acted(Activity.Failed, problem.cause()) : enter(Move.Phase.Returning);
    }

    void noteFailure(Problem problem) {
        state().failure =
                new MigrationState.Failure(problem.reason(), problem.field(), problem.cause(), problem.remedy());
    }

    Next interrupted(String cause) {
        return fail(Problem.of(
                Reason.MigrationInterrupted,
                "statefulSetName",
                cause,
                "The old volumes are untouched. Create a new VolumeMigration to try again."));
    }

    Next finalizerLifted() {
        return interrupted("someone removed the finalizer that held " + podName());
    }

    Next refused(ApiError error) {
        Problem problem = error.problem("statefulSetName");
        return fail(Problem.of(
                problem.reason(),
                problem.field(),
                problem.cause(),
                "The old volumes are untouched. Remove the cause, and create a new VolumeMigration."));
    }

    /** A pod that is down must not wait for a policy to change. So a refusal, or an error that keeps coming, takes the move back. */
    Next whilePodIsDown(Supplier<Next> work) {
        try {
            return work.get();
        } catch (ApiError e) {
            if (!lasts(e)) throw e;
            return refused(e);
        }
    }

    /** Whether an error is a refusal, or has kept coming for minutes. */
    boolean lasts(ApiError error) {
        return error.refusedOnItsMerits() || (!error.outdated() && step.failing() && overdue(Duration.ofMinutes(2)));
    }

    /** Lifts the pod's finalizer, so that the StatefulSet controller can use its name again. A placeholder is deleted first. */
    Next release() {
        Pod pod = pod().filter(found -> move().pod.isEmpty() || move().pod.equals(found.uid()) || Placeholder.is(found))
                .orElse(null);
        if (pod != null && Placeholder.is(pod) && !pod.terminating()) {
            step.write(Write.deletion(Kind.POD, pod));
            return Next.acted(Activity.Starting, "deleting the placeholder " + podName());
        }
        if (pod != null && pod.keepsName()) step.write(Write.withoutFinalizer(Kind.POD, pod, Keys.MIGRATION));
        return Next.IDLE;
    }

    /** As {@link #release}, before the eviction. The status forgets the pod first, or someone else would seem to have lifted the finalizer. */
    Next releaseForNow() {
        if (!move().pod.isEmpty() && move().phase == Move.Phase.Stopping) {
            move().pod = "";
            step.store();
        }
        return release();
    }

    /** A set is absent for a moment in a recreate, and for good after a deletion. */
    boolean setComesBack() {
        SetName name = request.set();
        return observer().steadySet(name).filter(owner -> !owner.terminating()).isPresent()
                || observer().changesOf(name).stream()
                        .anyMatch(change -> change.underWay() && change.readStatus().recreation != null)
                || Optional.ofNullable(observer().set(name))
                        .filter(live -> !live.terminating())
                        .isPresent();
    }

    void unmark(String claimName) {
        claim(claimName)
                .filter(Claim::migrating)
                .ifPresent(claim -> step.write(Write.metadata(
                        Kind.CLAIM,
                        claim,
                        Json.object()
                                .set(
                                        "annotations",
                                        Json.object().putNull(Keys.MIGRATING).putNull(Keys.TOUCHED)))));
    }

    void deleteJobs() {
        HelperJob.deleteAll(step, namespace(), HelperJob.ofMigration(uid()));
    }

    /** For a step that has to go on even if the operator may not delete Jobs. */
    void tryToDeleteJobs(String labelSelector) {
        try {
            HelperJob.deleteAll(step, namespace(), labelSelector);
        } catch (ApiError e) {
            if (!e.refused()) throw e;
        }
    }

    boolean hasMoved(String claim) {
        return entry(claim)
                .filter(found -> found.state == MigratedClaim.State.Done)
                .isPresent();
    }
}
