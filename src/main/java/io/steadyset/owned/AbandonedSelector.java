package io.steadyset.owned;

import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.selector.SelectorChange;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.List;

/** Ends a {@link SelectorChange} for a deletion, which cannot count on a valid spec. The Services select the labels that the pods have. */
final class AbandonedSelector {
    private AbandonedSelector() {}

    static Next run(ManagedSet set, Step step) {
        SelectorChangeStatus current = set.status().selectorChange;
        if (current == null || set.live() == null) return Next.IDLE;
        SelectorChange change = new SelectorChange(set, step);
        List<Write> writes = ServicesDependent.INSTANCE.writes(set);
        if (writes.isEmpty()) return change.awaitEndpoints(current).then(change::end);
        step.write(writes);
        return change.enter(SelectorChangeStatus.Phase.Leaving, current.keys());
    }
}
