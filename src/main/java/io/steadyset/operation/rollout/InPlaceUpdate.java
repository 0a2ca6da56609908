package io.steadyset.operation.rollout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RolloutStatus;
import io.steadyset.api.RolloutStatus.Patches;
import io.steadyset.api.RolloutStatus.Phase;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Result;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.InPlace;
import io.steadyset.plan.PodPlan;
import io.steadyset.plan.ResourceChanges;
import io.steadyset.plan.RestartCounts;
import java.time.Duration;
import java.time.Instant;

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
public final class InPlaceUpdate implements Operation {
    private static final String REASON = "UpdatingInPlace";
    private static final Duration REFUSAL_TOLERATED = Duration.ofSeconds(20);

    /**
     * Stores the intent and writes the set. It first dry-runs the writes that have no alternative: once the set has
     * the template, its own strategy would restart the pods.
     */
    public static Step hold(View view, InPlace inPlace, LiveSet update) {
        LiveSet set = view.presentSet();
        PodPlan pods = view.plan().pods();
        ObjectNode held = update.json().deepCopy();
        held.withObject("/spec").set("updateStrategy", SetSpec.holding(pods.askedStrategy(update.setSpec())));
        ObjectNode label = Json.object().set("labels", Json.object().put(Pod.REVISION, set.name() + "-dry-run"));
        Patches patches = new Patches(
                view.plan().sparingCause(),
                set.updateRevision(),
                Json.digest(update.setSpec().template()),
                inPlace.metadata(),
                inPlace.resize(),
                pods.unpatched(),
                view.status().rollout != null || !pods.unpatched().isEmpty());
        ObjectNode strategy = Json.copy(pods.askedStrategy(update.setSpec()));
        Target write = Target.replaced(Kind.STATEFUL_SET, held);
        return Step.begin()
                .dryRun(write)
                .dryRun(view.snapshot().pods().stream()
                        .filter(pod -> InPlace.qualifies(pod, set.updateRevision(), set.setSpec()))
                        .map(pod -> Target.metadata(Kind.POD, pod, label))
                        .toList())
                .onAnswers(answers -> Step.begin()
                        .edit(status -> status.rollout =
                                new RolloutStatus(Phase.Holding, answers.at().toString(), strategy, patches)))
                .store()
                .write(write);
    }

    @Override
    public Step next(View view) {
        RolloutStatus rollout = view.status().rollout;
        if (rollout == null || !rollout.committed()) return Step.IDLE;
        LiveSet set = view.set();
        Patches patches = requireNonNull(rollout.inPlace());
        if (set == null || set.terminating()) return end(rollout, Result.SUPERSEDED);
        // Either our write never landed, or someone has since asked for a restart.
        boolean ours = Json.digest(set.setSpec().template()).equals(patches.template());
        if (rollout.phase() == Phase.Restoring) return restore(rollout, set, view.snapshot(), ours);
        if (!ours) return enter(rollout.in(Phase.Restoring));
        if (rollout.phase() == Phase.Holding) return enter(rollout.in(Phase.Patching));
        if (!set.observed())
            return Step.begin().waiting(REASON, "waiting for the StatefulSet to name the new revision");
        return patchPods(view, rollout, patches, set);
    }

    private static Step patchPods(View view, RolloutStatus rollout, Patches patches, LiveSet set) {
        Stored resource = view.resource();
        SetSpec asked = new SetSpec(Json.copy(set.spec()).set("updateStrategy", rollout.strategy()));
        boolean patient = !resource.terminating()
                && view.now().isBefore(Instant.parse(rollout.startedAt()).plus(REFUSAL_TOLERATED));
        Step restoring = enter(rollout.in(Phase.Restoring));
        return Step.all(view.snapshot().pods().stream()
                        .filter(pod -> InPlace.qualifies(pod, patches.revision(), asked)
                                && !patches.unpatched().contains(pod.name()))
                        .map(pod -> patch(pod, patches, set, patient)))
                // A deletion must end. The set's own strategy then brings the change to these pods.
                .ifFailed(
                        error -> error.unauthorised()
                                ? resource.failsToStop(view.now())
                                : error.refused() && resource.terminating(),
                        error -> restoring)
                .onAnswers(answers -> patient && !answers.refused().isEmpty()
                        ? Step.begin().waiting(REASON, "the API server has refused a resize, which is tried again")
                        : restoring);
    }

    /** @param patient whether a pod whose resize is refused is left for another try */
    private static Step patch(Pod pod, Patches patches, LiveSet set, boolean patient) {
        boolean reverted = !pod.annotation(Keys.RESIZE_REFUSED).isEmpty()
                && ResourceChanges.hasResourcesOf(pod, set.setSpec().template());
        ObjectNode metadata = patches.metadata().deepCopy();
        metadata.withObject("/labels").put(Pod.REVISION, set.updateRevision());
        if (reverted) metadata.withObject("/annotations").putNull(Keys.RESIZE_REFUSED);
        Step label = Step.begin().write(Target.metadata(Kind.POD, pod, metadata));
        if (reverted || patches.resize().isEmpty()) return label;

        // Marked rather than left on the old revision, so that its restart is planned and subject to the policy.
        ObjectNode marked = metadata.deepCopy();
        marked.withObject("/annotations").put(Keys.RESIZE_REFUSED, "true");
        Step ifRefused = patient ? Step.IDLE : Step.begin().write(Target.metadata(Kind.POD, pod, marked));
        Target resize = new Target.Resized(pod, patches.resize());
        return Step.begin()
                .write(resize)
                // A missing role is to be reported, and is no reason to restart a pod.
                .ifFailed(error -> error.noSuchPath() || error.refusedOnItsMerits(), error -> Step.IDLE)
                .onAnswers(answers -> answers.refused().contains(resize) ? ifRefused : label);
    }

    private static Step restore(RolloutStatus rollout, LiveSet set, Snapshot snapshot, boolean ours) {
        Patches patches = requireNonNull(rollout.inPlace());
        Step step = Step.begin();
        if (set.setSpec().mayBeHeld() && !set.spec().path("updateStrategy").equals(rollout.strategy())) {
            if (!snapshot.revisionsAreCounted())
                return step.waiting(REASON, "waiting for the StatefulSet to count the pods as updated");
            ObjectNode update = set.json().deepCopy();
            update.withObject("/spec").set("updateStrategy", rollout.strategy());
            if (!patches.staysHeld()) step = step.write(Target.replaced(Kind.STATEFUL_SET, update));
        }
        if (!ours) return step.then(end(rollout, Result.SUPERSEDED));
        return step.edit(status -> RestartCounts.spare(status, patches.cause()))
                .announce("UpdatedInPlace", "Patched the running pods to the new revision")
                .then(end(rollout, Result.SUCCESS));
    }

    private static Step enter(RolloutStatus rollout) {
        return Step.begin().edit(status -> status.rollout = rollout).acted(REASON, "patching the running pods");
    }

    private static Step end(RolloutStatus rollout, Result result) {
        RolloutStatus after = requireNonNull(rollout.inPlace()).staysHeld()
                ? new RolloutStatus(Phase.Replacing, rollout.startedAt(), rollout.strategy(), null)
                : null;
        return Step.begin()
                .edit(status -> status.rollout = after)
                .count(OperationKind.IN_PLACE, result, rollout.startedAt())
                .acted(REASON, "checking the pods");
    }
}
