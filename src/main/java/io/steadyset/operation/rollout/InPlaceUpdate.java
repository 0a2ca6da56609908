package io.steadyset.operation.rollout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RolloutStatus;
import io.steadyset.api.RolloutStatus.Patches;
import io.steadyset.api.RolloutStatus.Phase;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Result;
import io.steadyset.plan.InPlace;
import io.steadyset.plan.Plan;
import io.steadyset.plan.ResourceChanges;
import io.steadyset.plan.RestartCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Moves running pods to a new revision by patching them.
 *
 * <ol>
 *   <li>Holding: the set gets the new template and a strategy that rolls no pod in one write.
 *   <li>Patching: once it names the new revision, each pod gets its resources, then its metadata and
 *       that revision's label. The label goes last, so it marks a pod as done.
 *   <li>Restoring: once the set counts them as updated, it gets its update strategy back. Any sooner,
 *       and its controller would replace them from a stale cache.
 * </ol>
 *
 * Every way out leads through Restoring.
 */
public record InPlaceUpdate(Api api, Journal journal) {
    private static final String REASON = "UpdatingInPlace";
    private static final Duration REFUSAL_TOLERATED = Duration.ofSeconds(20);

    /**
     * Records the intent, and returns the set to write. It first dry-runs the writes that have no alternative: once the set has
     * the template, its own strategy would restart the pods.
     */
    public LiveSet hold(Plan plan, InPlace inPlace, Snapshot snapshot, LiveSet set, LiveSet update) {
        ObjectNode held = update.json().deepCopy();
        held.withObject("/spec")
                .set("updateStrategy", SetSpec.holding(plan.pods().askedStrategy(update.setSpec())));
        api.dryRun(Target.replaced(Kind.STATEFUL_SET, held));
        ObjectNode label = Json.object().set("labels", Json.object().put(Pod.REVISION, set.name() + "-dry-run"));
        snapshot.pods().stream()
                .filter(pod -> InPlace.qualifies(pod, set.updateRevision(), set.setSpec()))
                .forEach(pod -> api.dryRun(Target.metadata(Kind.POD, pod, label)));

        List<String> unpatched = plan.pods().unpatched();
        journal.status().rollout = new RolloutStatus(
                Phase.Holding,
                journal.now().toString(),
                Json.copy(plan.pods().askedStrategy(update.setSpec())),
                new Patches(
                        plan.sparingCause(),
                        set.updateRevision(),
                        Json.digest(update.setSpec().template()),
                        inPlace.metadata(),
                        inPlace.resize(),
                        unpatched,
                        journal.status().rollout != null || !unpatched.isEmpty()));
        journal.commit();
        return new LiveSet(held);
    }

    public Progress advance(RolloutStatus rollout, Snapshot snapshot) {
        LiveSet set = snapshot.set();
        Patches patches = requireNonNull(rollout.inPlace());
        if (set == null || set.terminating()) return end(rollout, Result.SUPERSEDED);
        // Either our write never landed, or someone has since asked for a restart.
        boolean ours = Json.digest(set.setSpec().template()).equals(patches.template());
        if (rollout.phase() == Phase.Restoring) return restore(rollout, set, snapshot, ours);
        if (!ours) return enter(rollout.in(Phase.Restoring));
        if (rollout.phase() == Phase.Holding) return enter(rollout.in(Phase.Patching));
        if (!set.observed()) return Progress.waiting(REASON, "waiting for the StatefulSet to name the new revision");

        SetSpec asked = new SetSpec(Json.copy(set.spec()).set("updateStrategy", rollout.strategy()));
        boolean patient = !journal.resource().terminating()
                && journal.now().isBefore(Instant.parse(rollout.startedAt()).plus(REFUSAL_TOLERATED));
        try {
            boolean done = true;
            for (Pod pod : snapshot.pods()) {
                if (InPlace.qualifies(pod, patches.revision(), asked)
                        && !patches.unpatched().contains(pod.name())) done &= patch(pod, patches, set, patient);
            }
            if (!done) return Progress.waiting(REASON, "the API server has refused a resize, which is tried again");
        } catch (ApiError e) {
            // A deletion must end. The set's own strategy then brings the change to these pods.
            Stored resource = journal.resource();
            boolean givesUp =
                    e.unauthorised() ? resource.failsToStop(journal.now()) : e.refused() && resource.terminating();
            if (!givesUp) throw e;
        }
        return enter(rollout.in(Phase.Restoring));
    }

    /** @param patient whether a pod whose resize is refused is left for another try, which makes this false */
    private boolean patch(Pod pod, Patches patches, LiveSet set, boolean patient) {
        boolean reverted = !pod.annotation(Keys.RESIZE_REFUSED).isEmpty()
                && ResourceChanges.hasResourcesOf(pod, set.setSpec().template());
        boolean refused = !reverted && resize(api, pod, patches.resize()).isPresent();
        if (refused && patient) return false;
        ObjectNode metadata = patches.metadata().deepCopy();
        // Marked rather than left on the old revision, so that its restart is planned and subject to the policy.
        if (refused) metadata.withObject("/annotations").put(Keys.RESIZE_REFUSED, "true");
        else if (reverted) metadata.withObject("/annotations").putNull(Keys.RESIZE_REFUSED);
        metadata.withObject("/labels").put(Pod.REVISION, set.updateRevision());
        Dependents.write(api, Target.metadata(Kind.POD, pod, metadata));
        return true;
    }

    /** Returns why it was refused, if it was. */
    private static Optional<String> resize(Api api, Pod pod, ObjectNode patch) {
        try {
            if (!patch.isEmpty()) Dependents.write(api, new Target.Resized(pod, patch));
            return Optional.empty();
        } catch (ApiError e) {
            if (e.noSuchPath()) return Optional.of("this cluster cannot resize pods");
            // A missing role is to be reported, and is no reason to restart a pod.
            if (e.refusedOnItsMerits()) return Optional.of(e.brief());
            throw e;
        }
    }

    private Progress restore(RolloutStatus rollout, LiveSet set, Snapshot snapshot, boolean ours) {
        if (set.setSpec().mayBeHeld() && !set.spec().path("updateStrategy").equals(rollout.strategy())) {
            if (!snapshot.revisionsAreCounted())
                return Progress.waiting(REASON, "waiting for the StatefulSet to count the pods as updated");
            ObjectNode update = set.json().deepCopy();
            update.withObject("/spec").set("updateStrategy", rollout.strategy());
            if (!requireNonNull(rollout.inPlace()).staysHeld())
                Dependents.write(api, Target.replaced(Kind.STATEFUL_SET, update));
        }
        if (!ours) return end(rollout, Result.SUPERSEDED);
        RestartCounts.spare(journal.status(), requireNonNull(rollout.inPlace()).cause());
        journal.announce("UpdatedInPlace", "Patched the running pods to the new revision");
        return end(rollout, Result.SUCCESS);
    }

    private Progress enter(RolloutStatus rollout) {
        journal.status().rollout = rollout;
        return Progress.acted(REASON, "patching the running pods");
    }

    private Progress end(RolloutStatus rollout, Result result) {
        journal.status().rollout = requireNonNull(rollout.inPlace()).staysHeld()
                ? new RolloutStatus(Phase.Replacing, rollout.startedAt(), rollout.strategy(), null)
                : null;
        journal.finished(OperationKind.IN_PLACE, result, rollout.startedAt());
        return Progress.acted(REASON, "checking the pods");
    }
}
