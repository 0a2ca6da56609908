package io.steadyset.set.recreation;

import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.dependent.Replacement;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.LiveSet;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/**
 * Ends a recreate whose pending change was withdrawn as early as is safe. The recreate backs out if the set has not been
 * deleted yet. While the old set is terminating, the recreate drops the new pod template if it can, so that no pod rolls.
 */
public final class Curtailment {
    private Curtailment() {}

    public static Next run(ManagedSet set, Step step) {
        RecreationStatus state = set.status().recreation;
        LiveSet live = set.live();
        if (state == null
                || live == null
                || state.phase() != RecreationStatus.Phase.Orphaning
                || !live.uid().equals(state.uid())
                || set.resource().label(Keys.AUTOMATIC).isEmpty()
                || PendingChange.behind(set.resource(), live).isPresent()) return Next.IDLE;
        RecreationRun recreate = new RecreationRun(set, step, state);
        if (live.terminating()) {
            boolean validWithout = Replacement.spec(live, state)
                    .claimNames()
                    .equals(live.setSpec().claimNames());
            if (!validWithout || !state.changes().has("template")) return Next.IDLE;
            recreate.store(state.withoutTemplate());
        } else {
            new Orphaning(recreate).backOut(live);
        }
        return new Next.Acted(RecreationRun.UNDER_WAY);
    }
}
