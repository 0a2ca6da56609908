package io.steadyset.owned.deletion;

import io.steadyset.api.EventReason;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.dependent.PlainSet;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.SetSpec;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.Owner;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** Makes the set a {@link PlainSet} again, in one write, and says what its user has to know. */
public final class SetHandBack {
    private SetHandBack() {}

    public static Next run(ManagedSet set, Step step) {
        if (StatefulSetDependent.isAsDesired(set)) return Next.IDLE;
        Owner owner = set.owner();
        SetSpec plain = StatefulSetDependent.desiredSet(set).setSpec();
        StatefulSetDependent.follow(set, step);
        if (plain.json().has(SetSpec.RETENTION) && PlainSet.hasUndrainedPod(set))
            step.announceNow(
                    EventReason.ClaimsKept,
                    "The StatefulSet is handed back with whenScaled: Retain, because an undrained pod is still stopping.");
        if (set.status().rollout != null)
            step.announceNow(
                    EventReason.HandedBackMidRollout,
                    "Not every pod was replaced. If a volume was being added, delete the remaining pods lowest ordinal first.");
        // The SteadySet's own strategy could roll the pods to a template that its spec has left behind.
        if (plain.onDelete() && !owner.resource().setSpec().onDelete())
            step.announceNow(
                    EventReason.HandedBackOnDelete,
                    "The StatefulSet is left on updateStrategy OnDelete. Check its pod template, then set the strategy that you want.");
        step.announceNow(
                EventReason.HandedBack, "StatefulSet " + set.name().name() + " goes on running as a plain StatefulSet");
        if (owner.status().origin == SteadySetStatus.Origin.Created
                && owner.spec().deletionPolicy() == null)
            step.announceNow(
                    EventReason.Orphaned,
                    "A SteadySet of this name that is created within " + Owners.SUCCESSION.toMinutes()
                            + " minutes counts as having created the StatefulSet");
        return Next.IDLE;
    }
}
