package io.steadyset.operation.selector;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.util.Optional;

/** Ends a {@link SelectorChange} for a deletion, which cannot count on a valid spec: the Services go by the labels that the pods have. */
public final class AbandonedSelector implements Operation {
    @Override
    public Step next(View view) {
        SelectorChangeStatus current = view.status().selectorChange;
        LiveSet set = view.set();
        if (current == null || set == null) return Step.IDLE;
        Optional<Stored> service = view.snapshot().services().stream()
                .filter(TemporaryLabel::isSelectedBy)
                .findFirst();
        if (service.isEmpty()) return SelectorChange.settle(view, current).then(SelectorChange.end(view));
        ObjectNode update = service.get().json().deepCopy();
        ObjectNode selector = update.withObject("/spec/selector").without(Keys.BRIDGE);
        set.setSpec().serviceSelector().forEach(selector::put);
        return Step.begin()
                .write(Target.replaced(Kind.SERVICE, update))
                .then(SelectorChange.enter(SelectorChangeStatus.Phase.Leaving, current.keys()));
    }
}
