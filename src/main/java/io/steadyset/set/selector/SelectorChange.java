package io.steadyset.set.selector;

import io.steadyset.api.Activity;
import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.api.SelectorChangeStatus.Phase;
import io.steadyset.api.SetStatus;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Keeps our Services' endpoints while the labels that they select by change.
 *
 * <ol>
 *   <li>Labelling: each pod gets a {@link TemporaryLabel}.
 *   <li>Bridged: the Services select by that label, and the set is recreated with its new selector.
 *   <li>Leaving: the Services select by the new labels, and the temporary label goes.
 * </ol>
 *
 * The endpoints controller sees pods and Services through separate caches, and nothing shows when those have caught up. So
 * each phase is given a moment before the next.
 */
public record SelectorChange(ManagedSet set, Step step) {
    private static final Duration MOMENT = Duration.ofSeconds(2);
    private static final String SETTLING = "moving the Services to the pods' new labels";

    /** Idle when the selector may change now, or nothing is left to do. */
    public static Next run(ManagedSet set, Step step) {
        try {
            return new SelectorChange(set, step)
                    .advance(set.present().setSpec(), set.target().setSpec());
        } catch (ApiError e) {
            return step.stall(e, "spec", Lock.RECREATE);
        }
    }

    private Next advance(SetSpec live, SetSpec target) {
        SelectorChangeStatus current = set.status().selectorChange;
        boolean changing = !live.selector().equals(target.selector());
        Set<String> keys =
                new TreeSet<>(Json.keys(Json.mergePatch(Json.tree(live.podLabels()), Json.tree(target.podLabels()))));
        if (current == null) {
            // A restore can bring back the label without the status.
            if (!changing) return end();
            boolean hasService = set.snapshot().services().stream()
                    .anyMatch(service -> set.owner().owns(service));
            return hasService && !keys.isEmpty() ? enter(Phase.Labelling, keys) : Next.IDLE;
        }
        if (changing && (current.phase() == Phase.Leaving || !current.keys().containsAll(keys))) {
            keys.addAll(current.keys());
            return enter(current.phase() == Phase.Leaving ? Phase.Labelling : current.phase(), keys);
        }
        return awaitEndpoints(current).then(() -> {
            if (!changing) return current.phase() == Phase.Leaving ? end() : enter(Phase.Leaving, current.keys());
            TemporaryLabel.give(set, step);
            return current.phase() == Phase.Bridged ? Next.IDLE : enter(Phase.Bridged, current.keys());
        });
    }

    /** Idle once the endpoints controller has had its moment. */
    public Next awaitEndpoints(SelectorChangeStatus current) {
        return step.now().isBefore(Instant.parse(current.since()).plus(MOMENT))
                ? Next.polling(Activity.ChangingSelector, SETTLING, 500)
                : Next.IDLE;
    }

    /** Starts that moment again. It follows each write that the endpoints controller has to see. */
    public void noteWrite() {
        SetStatus status = set.status();
        if (status.selectorChange != null) status.selectorChange = status.selectorChange.writtenAt(step.now());
    }

    public Next enter(Phase phase, Collection<String> keys) {
        set.status().selectorChange = new SelectorChangeStatus(phase, step.now().toString(), List.copyOf(keys));
        return Next.acted(Activity.ChangingSelector, SETTLING);
    }

    public Next end() {
        TemporaryLabel.remove(set, step);
        set.status().selectorChange = null;
        return Next.IDLE;
    }
}
