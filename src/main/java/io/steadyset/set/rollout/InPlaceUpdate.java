package io.steadyset.set.rollout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.RolloutStatus;
import io.steadyset.api.RolloutStatus.Patches;
import io.steadyset.api.RolloutStatus.Phase;
import io.steadyset.api.SetStatus;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Resource;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.InPlace;
import io.steadyset.set.plan.PodPlan;
import io.steadyset.set.plan.ResourceChanges;
import io.steadyset.set.plan.RestartCounts;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Next;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Result;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * Moves running pods to a new revision by patching them.
 *
 * <ol>
 *   <li>Holding: the set gets the new template and a strategy that rolls no pod, in one write.
 *   <li>Patching: once the set names the new revision, each pod gets its resources, then its metadata and that revision's
 *       label. The label goes last, so it marks a pod as done.
 *   <li>Restoring: once the set counts the pods as updated, it gets its update strategy back.
 * </ol>
 *
 * Every way out leads through Restoring.
 */
public record InPlaceUpdate(ManagedSet set, Step step, RolloutStatus rollout, Patches patches) {
    private static final Duration REFUSAL_TOLERATED = Duration.ofSeconds(20);

    /**
     * Enters Holding. The writes that have no alternative get a dry run first: once the set has the template, the user's
     * strategy would restart the pods.
     *
     * @param update the set with the new template
     */
    public static void begin(ManagedSet set, Step step, InPlace inPlace, LiveSet update) {
        LiveSet live = set.present();
        PodPlan pods = set.plan().pods();
        Patches patches = new Patches(
                set.plan().sparingCause(),
                live.updateRevision(),
                Json.digest(update.setSpec().template()),
                inPlace.metadata(),
                inPlace.resize(),
                pods.unpatched(),
                set.status().rollout != null || !pods.unpatched().isEmpty());
        Consumer<SetStatus> holding = status -> status.rollout = new RolloutStatus(
                Phase.Holding,
                step.now().toString(),
                pods.usersStrategy(update.setSpec()).tree(),
                patches);
        ObjectNode label = Json.object().set("labels", Json.object().put(Pod.REVISION, live.name() + "-dry-run"));

        step.cluster().dryRun(StatefulSetDependent.INSTANCE.writes(set.whenIn(holding)));
        for (Pod pod : set.snapshot().pods()) {
            if (InPlace.qualifies(pod, live.updateRevision(), live.setSpec()))
                step.cluster().dryRun(Write.metadata(Kind.POD, pod, label));
        }
        holding.accept(set.status());
        step.store();
        StatefulSetDependent.follow(set, step);
    }

    public static Next run(ManagedSet set, Step step) {
        RolloutStatus rollout = set.status().rollout;
        if (rollout == null || !rollout.committed()) return Next.IDLE;
        return new InPlaceUpdate(set, step, rollout, requireNonNull(rollout.inPlace())).advance();
    }

    private Next advance() {
        LiveSet live = set.live();
        if (live == null || live.terminating()) return end(Result.SUPERSEDED);
        // The template is another if our write never landed, or if someone has since asked for a restart.
        boolean ours = Json.digest(live.setSpec().template()).equals(patches.template());
        if (rollout.phase() == Phase.Restoring) return restore(live, ours);
        if (!ours) return enter(Phase.Restoring);
        if (rollout.phase() == Phase.Holding) return enter(Phase.Patching);
        if (!live.observed()) return waiting("waiting for the StatefulSet to name the new revision");
        return patchPods(live);
    }

    private Next patchPods(LiveSet live) {
        Resource resource = set.resource();
        SetSpec asked = UpdateStrategy.users(live, set.status()).on(live).setSpec();
        boolean patient = !resource.terminating()
                && step.now().isBefore(Instant.parse(rollout.startedAt()).plus(REFUSAL_TOLERATED));
        boolean allPatched = true;
        try {
            for (Pod pod : set.snapshot().pods()) {
                if (InPlace.qualifies(pod, patches.revision(), asked)
                        && !patches.unpatched().contains(pod.name())) allPatched &= patch(pod, live, patient);
            }
        } catch (ApiError e) {
            // A deletion must end. The user's strategy then brings the change to the remaining pods.
            if (!(e.unauthorised() ? resource.failsToStop(step.now()) : e.refused() && resource.terminating())) throw e;
            return enter(Phase.Restoring);
        }
        return allPatched
                ? enter(Phase.Restoring)
                : waiting("the API server has refused a resize, which is tried again");
    }

    /**
     * Returns false if the pod is left for another try.
     *
     * @param patient whether a resize that is refused gets another try
     */
    private boolean patch(Pod pod, LiveSet live, boolean patient) {
        boolean reverted = !pod.annotation(Keys.RESIZE_REFUSED).isEmpty()
                && ResourceChanges.hasResourcesOf(pod, live.setSpec().template());
        ObjectNode metadata = patches.metadata().deepCopy();
        metadata.withObject("/labels").put(Pod.REVISION, live.updateRevision());
        if (reverted) {
            metadata.withObject("/annotations").putNull(Keys.RESIZE_REFUSED);
        } else if (!patches.resize().isEmpty() && !resize(pod)) {
            if (patient) return false;
            // On the old revision, the controller would restart the pod.
            // With this mark, its restart is planned and can wait for approval.
            metadata.withObject("/annotations").put(Keys.RESIZE_REFUSED, "true");
        }
        step.write(Write.metadata(Kind.POD, pod, metadata));
        return true;
    }

    private boolean resize(Pod pod) {
        try {
            step.write(new Write.Resized(pod, patches.resize()));
            return true;
        } catch (ApiError e) {
            // A missing role is to be reported, and is no reason to restart a pod.
            if (!e.noSuchPath() && !e.refusedOnItsMerits()) throw e;
            return false;
        }
    }

    private Next restore(LiveSet live, boolean ours) {
        UpdateStrategy strategy = UpdateStrategy.of(live);
        if (strategy.mayBeOverride()
                && !strategy.equals(UpdateStrategy.users(live, set.status()))
                && !set.snapshot().revisionsAreCounted())
            return waiting("waiting for the StatefulSet to count the pods as updated");
        StatefulSetDependent.follow(set, step);
        if (!ours) return end(Result.SUPERSEDED);
        RestartCounts.spare(set.status(), patches.cause());
        step.announce(EventReason.UpdatedInPlace, "Patched the running pods to the new revision");
        return end(Result.SUCCESS);
    }

    private Next enter(Phase phase) {
        set.status().rollout = rollout.in(phase);
        return Next.acted(Activity.UpdatingInPlace, "patching the running pods");
    }

    private Next end(Result result) {
        set.status().rollout = patches.staysHeld()
                ? new RolloutStatus(Phase.Replacing, rollout.startedAt(), rollout.strategy(), null)
                : null;
        step.count(new Tally.Ended(OperationKind.IN_PLACE, result, rollout.startedAt()));
        return Next.acted(Activity.UpdatingInPlace, "checking the pods");
    }

    private static Next waiting(String message) {
        return Next.waiting(Activity.UpdatingInPlace, message);
    }
}
