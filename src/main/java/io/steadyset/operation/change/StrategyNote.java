package io.steadyset.operation.change;

import io.steadyset.api.Keys;
import io.steadyset.api.RolloutStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Target;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.PodPlan;

/** Before a plain set is held, it is told its own update strategy, for a backup without status to find. */
public final class StrategyNote implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.presentSet();
        PodPlan pods = view.plan().pods();
        boolean recreatesNow = view.recreates() && view.follow().notYet() == null;
        if (!recreatesNow && pods.inPlace() == null && pods.heldStrategy() == null) return Step.IDLE;
        RolloutStatus held = view.status().rollout;
        String text = Json.text(Json.object()
                .put("change", view.stored().uid())
                .set("strategy", held != null ? held.strategy() : set.spec().path("updateStrategy")));
        if (set.annotation(Keys.OWN_STRATEGY).equals(text)) return Step.IDLE;
        return Step.begin()
                .write(Target.metadata(
                        Kind.STATEFUL_SET, set, "annotations", Json.object().put(Keys.OWN_STRATEGY, text)))
                .ifRefused(error -> Step.begin().blocked(Lock.NOTHING))
                .acted("Applying", "noting the update strategy");
    }
}
