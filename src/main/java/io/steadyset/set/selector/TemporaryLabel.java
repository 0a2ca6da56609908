package io.steadyset.set.selector;

import io.steadyset.api.Keys;
import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import org.jspecify.annotations.Nullable;

/** Labels the pods for a {@link SelectorChange}. That includes a pod which starts while the reconcile can do nothing else. */
public final class TemporaryLabel {
    private TemporaryLabel() {}

    public static Next run(ManagedSet set, Step step) {
        SelectorChangeStatus current = set.status().selectorChange;
        if (current == null
                || (current.phase() == SelectorChangeStatus.Phase.Leaving
                        && set.snapshot().services().stream().noneMatch(ServicesDependent::selectsTemporaryLabel)))
            return Next.IDLE;
        try {
            give(set, step);
            return Next.IDLE;
        } catch (ApiError e) {
            // A refusal is reported when the change of selector is due, and holds up nothing else.
            if (!e.refusedOnItsMerits()) throw e;
            return new Next.Blocked(Lock.NOTHING);
        }
    }

    static void give(ManagedSet set, Step step) {
        String value = set.resource().uid();
        set.snapshot()
                .standingPods()
                .filter(pod -> !pod.label(Keys.BRIDGE).equals(value))
                .forEach(pod -> {
                    step.write(label(pod, value));
                    new SelectorChange(set, step).noteWrite();
                });
    }

    static void remove(ManagedSet set, Step step) {
        set.snapshot()
                .standingPods()
                .filter(pod -> !pod.label(Keys.BRIDGE).isEmpty())
                .forEach(pod -> step.write(label(pod, null)));
    }

    private static Write label(Pod pod, @Nullable String value) {
        return Write.metadata(
                Kind.POD, pod, Json.object().set("labels", Json.object().put(Keys.BRIDGE, value)));
    }
}
