package io.steadyset.operation.statefulset;

import io.steadyset.model.Kind;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;

/** Creates a set that is absent. A Service that was refused keeps no pod from running. */
public final class Creation implements Operation {
    @Override
    public Step next(View view) {
        if (view.set() != null) return Step.IDLE;
        return Step.begin()
                .storeIntent()
                .write(Target.created(Kind.STATEFUL_SET, view.target().json()))
                .announce("Created", "Created StatefulSet " + view.target().name())
                .sentRegardless()
                .acted("Creating", "creating the StatefulSet");
    }
}
