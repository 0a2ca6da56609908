package io.steadyset.operation.selector;

import io.steadyset.api.Keys;
import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import org.jspecify.annotations.Nullable;

/** Labels the pods for a {@link SelectorChange}, also one that starts while the reconcile can do nothing else. */
public final class TemporaryLabel implements Operation {
    @Override
    public Step next(View view) {
        SelectorChangeStatus current = view.status().selectorChange;
        if (current == null
                || (current.phase() == SelectorChangeStatus.Phase.Leaving
                        && view.snapshot().services().stream().noneMatch(TemporaryLabel::isSelectedBy)))
            return Step.IDLE;
        // A refusal is reported when the change of selector is due, and holds up nothing else.
        return give(view).ifRefused(error -> Step.begin().blocked(Lock.NOTHING));
    }

    static boolean isSelectedBy(Stored service) {
        return service.spec().path("selector").has(Keys.BRIDGE);
    }

    static Step give(View view) {
        String value = view.resource().uid();
        return Step.all(view.snapshot()
                .standingPods()
                .filter(pod -> !pod.label(Keys.BRIDGE).equals(value))
                .map(pod -> Step.begin().write(label(pod, value)).then(SelectorChange.touch(view))));
    }

    static Step remove(View view) {
        return Step.begin()
                .write(view.snapshot()
                        .standingPods()
                        .filter(pod -> !pod.label(Keys.BRIDGE).isEmpty())
                        .map(pod -> label(pod, null))
                        .toList());
    }

    private static Target label(Pod pod, @Nullable String value) {
        return Target.metadata(
                Kind.POD, pod, Json.object().set("labels", Json.object().put(Keys.BRIDGE, value)));
    }
}
