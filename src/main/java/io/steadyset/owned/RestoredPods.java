package io.steadyset.owned;

import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Step;

/**
 * A backup may have been taken while the set was absent for a new selector, and have left out the status. Its pods then match
 * neither the old selector nor the new one. Their temporary label shows whose they are.
 */
public final class RestoredPods {
    private RestoredPods() {}

    public static void reclaim(ManagedSet set, Step step, SetSpec wanted) {
        SteadySetStatus status = set.owner().status();
        if (set.live() != null
                || status.origin == null
                || status.lastKnown != null
                || set.options().paused()) return;
        for (Stored pod : step.cluster().findAll(Kind.POD, set.name().namespace(), Keys.BRIDGE)) {
            if (Ordinals.stem(pod.name()).equals(set.name().name())
                    && !pod.controlled()
                    && !wanted.selector().matches(pod.labels()))
                step.write(Write.metadataIfUnchanged(Kind.POD, pod, "labels", Json.tree(wanted.podLabels())));
        }
    }
}
