package io.steadyset.operation.deletion;

import io.steadyset.model.Deletable;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;

/** Where claims would go with the resource, the {@link OrphanMarker} is not optional. */
public final class RequiredMarker implements Operation {
    @Override
    public Step next(View view) {
        return view.options().deletesClaims(Deletable.WHEN_DELETED)
                ? OrphanMarker.require(view).ifRefused(Step.stall("spec", Lock.ALL_BUT_EXPANSION))
                : Step.IDLE;
    }
}
