package io.steadyset.operation.deletion;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.RolloutStatus;
import io.steadyset.api.Status;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.operation.drain.DrainMark;
import io.steadyset.plan.Ownership;

/** Makes the set a plain StatefulSet again, in one write. */
public final class SetHandBack implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        if (set == null || set.terminating()) return Step.IDLE;
        Stored resource = view.resource();
        ObjectNode plain = Ownership.released(set, resource);
        ObjectNode spec = plain.withObject("/spec");
        if (!Cascade.isAnothers(view, set)) {
            Json.put(spec, SetSpec.RETENTION, resource.spec().path(SetSpec.RETENTION));
            // A deletion that turned into a hand-back may have drained pods away already.
            if (view.options().drain().isPresent())
                spec.put(
                        "replicas",
                        Math.max(
                                set.setSpec().replicas(),
                                resource.spec().path("replicas").asInt()));
        }
        boolean retains = spec.has(SetSpec.RETENTION) && hasUndrainedPod(set, view.snapshot());
        if (retains) spec.withObjectProperty(SetSpec.RETENTION).put("whenScaled", "Retain");
        RolloutStatus held = view.status().rollout;
        if (held != null) spec.set("updateStrategy", held.strategy());

        Step step = Step.begin().write(Target.replaced(Kind.STATEFUL_SET, plain));
        if (retains)
            step = step.warn(
                    "ClaimsKept",
                    "The StatefulSet is handed back with whenScaled: Retain, because an undrained pod is still stopping.");
        if (held != null)
            step = step.warn(
                    "HandedBackMidRollout",
                    "Not every pod was replaced. If a volume was being added, delete the remaining pods lowest ordinal first.");
        // The spec's strategy could roll the pods to a template that the spec has left behind.
        if (new SetSpec(spec).onDelete() && !new SetSpec(resource.spec()).onDelete())
            step = step.warn(
                    "HandedBackOnDelete",
                    "The StatefulSet is left on updateStrategy OnDelete. Check its pod template, then set the strategy that you want.");
        step = step.announce("HandedBack", "StatefulSet " + set.name() + " goes on running as a plain StatefulSet");
        if (view.status().origin == Status.Origin.Created && !resource.spec().has("deletionPolicy"))
            step = step.announce(
                    Owners.ORPHANED,
                    "A SteadySet of this name that is created within " + Owners.SUCCESSION.toMinutes()
                            + " minutes counts as having created the StatefulSet");
        return step.sentRegardless();
    }

    /** Kubernetes would delete the claims of a pod that is still stopping, drained or not. */
    private static boolean hasUndrainedPod(LiveSet set, Snapshot snapshot) {
        return snapshot.claims().stream()
                .anyMatch(claim -> DrainMark.of(claim).equals(DrainMark.KEEP)
                        && !set.setSpec().hasOrdinal(claim.ordinal())
                        && snapshot.podMounting(claim).isPresent());
    }
}
