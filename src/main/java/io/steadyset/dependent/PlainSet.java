package io.steadyset.dependent;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.labelled.pending.FieldOwners;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.DrainMark;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.SetSpec;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.Owner;
import io.steadyset.set.strategy.UpdateStrategy;

/** The StatefulSet once the operator has let go of it. */
public final class PlainSet {
    private PlainSet() {}

    /** Without its SteadySet: with the retention policy and update strategy that the user asked for, and no mark of ours. */
    static LiveSet handedBack(ManagedSet set) {
        LiveSet live = set.present();
        Owner owner = set.owner();
        LiveSet plain = new LiveSet(Ownership.released(live, owner.resource()));
        ObjectNode spec = plain.editableSpec();
        if (!owner.isReplacedBy(live)) {
            Json.put(spec, SetSpec.RETENTION, owner.resource().spec().path(SetSpec.RETENTION));
            // A deletion that turned into a hand-back may have drained pods away already.
            if (set.options().drain() != null && owner.resource().setsReplicas())
                spec.put(
                        "replicas",
                        Math.max(
                                live.setSpec().replicas(),
                                owner.resource().setSpec().replicas()));
        }
        if (spec.has(SetSpec.RETENTION) && hasUndrainedPod(set))
            spec.withObjectProperty(SetSpec.RETENTION).put("whenScaled", "Retain");
        UpdateStrategy.users(live, set.status()).putOn(spec);
        return plain;
    }

    /** Kubernetes would delete the claims of a pod that is still stopping, drained or not. */
    public static boolean hasUndrainedPod(ManagedSet set) {
        return set.snapshot().claims().stream()
                .anyMatch(claim -> DrainMark.of(claim).equals(DrainMark.KEEP)
                        && !set.present().setSpec().hasOrdinal(claim.ordinal())
                        && set.snapshot().podMounting(claim).isPresent());
    }

    /** After a StatefulSetChange: with no note, no entry of ours among the field managers, and no pending change that is done. */
    static LiveSet left(ManagedSet set) {
        LiveSet live = set.present();
        ObjectNode plain = live.json().deepCopy();
        if (set.goal() == Goal.LEAVE_CHANGED
                && PendingChange.behind(set.resource(), live).isPresent()) PendingChange.removeFrom(plain);
        if (plain.at("/metadata/annotations") instanceof ObjectNode annotations) annotations.remove(Keys.OWN_STRATEGY);
        ArrayNode others = FieldOwners.withoutOurs(new LiveSet(plain));
        // The server ignores an empty list, and takes one empty entry to mean that.
        if (others.size() < plain.at("/metadata/managedFields").size() && !live.hasSteadySet())
            plain.withObject("/metadata").set("managedFields", others.isEmpty() ? others.add(Json.object()) : others);
        return new LiveSet(plain);
    }
}
