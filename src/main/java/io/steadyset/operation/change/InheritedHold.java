package io.steadyset.operation.change;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RolloutStatus;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;

/** A set that is still held for a change whose status is lost gets its strategy back from this one, by its {@link StrategyNote}. */
public final class InheritedHold implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.presentSet();
        ObjectNode noted = Json.parseOrEmpty(set.annotation(Keys.OWN_STRATEGY));
        if (view.status().rollout != null
                || !set.setSpec().mayBeHeld()
                || noted.path("change").asText().equals(view.stored().uid())
                || !(noted.get("strategy") instanceof ObjectNode strategy)) return Step.IDLE;
        RolloutStatus hold =
                new RolloutStatus(RolloutStatus.Phase.Replacing, view.now().toString(), strategy, null);
        return Step.begin().edit(status -> status.rollout = hold).store();
    }
}
