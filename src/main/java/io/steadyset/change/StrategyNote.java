package io.steadyset.change;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.RolloutStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.PodPlan;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** Keeps the user's update strategy on a plain set while the operator overrides it, because many backups leave out the status. */
final class StrategyNote {
    private StrategyNote() {}

    /** The note is a write of its own, so that a policy which refuses it holds nothing up. */
    static Next write(ManagedSet set, Step step) {
        LiveSet live = set.present();
        PodPlan pods = set.plan().pods();
        boolean overrides = (set.recreates() && set.recreateAwaits() == null)
                || pods.inPlace() != null
                || pods.overridden() != null;
        String note = UpdateStrategy.users(live, set.status()).note(set.resource());
        if (!overrides || live.annotation(Keys.OWN_STRATEGY).equals(note)) return Next.IDLE;
        return step.tryWrite(Write.metadataIfUnchanged(
                                Kind.STATEFUL_SET,
                                live,
                                "annotations",
                                Json.object().put(Keys.OWN_STRATEGY, note)))
                        .isPresent()
                ? new Next.Blocked(Lock.NOTHING)
                : Next.acted(Activity.Applying, "saving the StatefulSet's updateStrategy");
    }

    /** A set may still be overridden for a change whose status is lost. This change then gives the noted strategy back. */
    static Next inherit(ManagedSet set, Step step) {
        LiveSet live = set.present();
        if (set.status().rollout != null
                || UpdateStrategy.notedBy(live).equals(set.resource().uid())) return Next.IDLE;
        UpdateStrategy.noted(live).ifPresent(users -> {
            set.status().rollout =
                    new RolloutStatus(RolloutStatus.Phase.Replacing, step.now().toString(), users.tree(), null);
            step.store();
        });
        return Next.IDLE;
    }
}
