package io.steadyset.operation.recreation;

import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.pending.PendingChange;

/** For a recreate whose pending change was withdrawn. It backs out if the set has not been deleted yet, and else rolls no pod. */
public final class Curtailment implements Operation {
    @Override
    public Step next(View view) {
        RecreationStatus state = view.status().recreation;
        LiveSet set = view.set();
        if (state == null
                || set == null
                || state.phase() != RecreationStatus.Phase.Orphaning
                || !set.uid().equals(state.uid())
                || view.stored().label(Keys.AUTOMATIC).isEmpty()
                || PendingChange.behind(view.stored(), set).isPresent()) return Step.IDLE;
        if (!set.terminating())
            return new Orphaning(new Recreate(view, state)).backOut(set).acted(Recreate.UNDER_WAY);
        boolean validWithout =
                Replacement.spec(set, state).claimNames().equals(set.setSpec().claimNames());
        return validWithout && state.changes().has("template")
                ? Recreate.store(state.withoutTemplate()).acted(Recreate.UNDER_WAY)
                : Step.IDLE;
    }
}
