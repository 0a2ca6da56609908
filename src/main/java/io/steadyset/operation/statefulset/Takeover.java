package io.steadyset.operation.statefulset;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.Planner;

/** Ownership and safety for the claims come first, in a write that changes nothing for the pods. */
public final class Takeover implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        if (set == null || !view.plan().has(Change.Method.TakeOver)) return Step.IDLE;
        ObjectNode spec = Json.copy(set.spec());
        Json.put(spec, SetSpec.RETENTION, view.target().spec().path(SetSpec.RETENTION));
        return Step.begin()
                .storeIntent()
                .write(Target.replaced(
                        Kind.STATEFUL_SET,
                        Planner.partly(set, view.target(), spec).json()))
                .announce("TakenOver", "Took over StatefulSet " + set.name())
                .sentRegardless()
                .acted("TakingOver", "taking over the StatefulSet");
    }
}
