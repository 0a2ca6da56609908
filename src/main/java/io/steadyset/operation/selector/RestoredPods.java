package io.steadyset.operation.selector;

import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;

/**
 * A backup without status that was taken while the set was absent for a new selector has pods that neither spec
 * selects. Their temporary label shows whose they are.
 */
public final class RestoredPods implements Operation {
    @Override
    public Step next(View view) {
        SetSpec wanted = ((Goal.Reclaim) view.goal()).wanted();
        Stored resource = view.resource();
        if (view.set() != null
                || view.status().origin == null
                || view.status().lastKnown != null
                || view.options().paused()) return Step.IDLE;
        return Step.begin()
                .write(view.cluster().list(Kind.POD, resource.namespace(), Keys.BRIDGE).stream()
                        .filter(pod -> Ordinals.stem(pod.name()).equals(resource.name())
                                && !pod.controlled()
                                && !wanted.selector().matches(pod.labels()))
                        .map(pod -> Target.metadata(Kind.POD, pod, "labels", Json.tree(wanted.podLabels())))
                        .toList());
    }
}
