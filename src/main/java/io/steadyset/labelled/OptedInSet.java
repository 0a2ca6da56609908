package io.steadyset.labelled;

import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.change.FollowingPolicy;
import io.steadyset.change.Healing;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Write;
import io.steadyset.set.Observer;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.set.plan.StuckPods;
import io.steadyset.step.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Watches one StatefulSet that has opted in. It keeps the pods in their Services, and creates an automatic StatefulSetChange for
 * the pending change, and for stuck pods or whatever its policy has to do. It stops no pod itself.
 *
 * @param handledLabels the keys of the labels by which this instance of the operator selects what it handles
 */
record OptedInSet(LiveSet set, Snapshot snapshot, Step step, Set<String> handledLabels) {
    /** No watch shows that a change was deleted, to be tried again. */
    private static final Duration WHILE_CHANGING = Duration.ofSeconds(20);

    /**
     * Returns when to look again if no event comes first.
     *
     * @param policy the options of the set's policy, if it has one
     */
    Optional<Duration> ensureChanges(Optional<Options> policy, List<PodFailure> failures) {
        Optional<PendingChange> pending = PendingChange.on(set);
        // The webhook cannot create the change, since a webhook must have no side effects.
        pending.map(held -> held.change(set))
                .filter(change -> step.cluster()
                        .get(Kind.CHANGE, change.namespace(), change.name())
                        .isEmpty())
                .ifPresent(this::create);
        if (pending.isEmpty() && !set.annotation(Keys.WANTED).isEmpty() && !set.midRecreate()) {
            step.write(Write.patchIfUnchanged(Kind.STATEFUL_SET, set, PendingChange.removal(set)));
            step.announceNow(
                    EventReason.Withdrawn,
                    "The pending change is withdrawn, since a manifest was applied while the webhook did not answer. Apply again what is still wanted.");
        }
        if (policy.isPresent()) {
            boolean needed = FollowingPolicy.isNeeded(set, snapshot, policy.get(), failures);
            if (needed
                    && new Observer(step.cluster())
                            .changesOf(SetName.of(set)).stream()
                                    .noneMatch(change -> change.followsPolicy() && !change.finished()))
                create(FollowingPolicy.changeFor(set, step.now()));
            return needed || pending.isPresent() ? Optional.of(WHILE_CHANGING) : Optional.empty();
        }
        boolean stuck = Healing.mayRunOn(set) && StuckPods.needAttention(set, snapshot);
        if (stuck
                && new Observer(step.cluster())
                        .changesOf(SetName.of(set)).stream()
                                .noneMatch(change -> change.replacesStuckPods() && !change.finished()))
            create(Healing.changeFor(set));
        return stuck || pending.isPresent() ? Optional.of(WHILE_CHANGING) : Optional.empty();
    }

    private void create(StatefulSetChange change) {
        for (String key : handledLabels)
            Json.put(
                    change.json().withObject("/metadata/labels"),
                    key,
                    set.metadata().path("labels").path(key));
        step.write(Write.created(Kind.CHANGE, change.json()));
    }
}
