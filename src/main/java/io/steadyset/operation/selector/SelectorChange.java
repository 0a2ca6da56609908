package io.steadyset.operation.selector;

import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.api.SelectorChangeStatus.Phase;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.Ownership;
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
 *   <li>Bridged: the Services select by it, and the set is recreated with its new selector.
 *   <li>Leaving: the Services select by the new labels, and the temporary one goes.
 * </ol>
 *
 * The endpoints controller sees pods and Services through separate caches, and nothing shows when
 * they have caught up, so each stage is given a moment before the next.
 */
public final class SelectorChange implements Operation {
    private static final Duration MOMENT = Duration.ofSeconds(2);
    private static final Progress SETTLING =
            new Progress("ChangingSelector", "moving the Services to the pods' new labels", Duration.ofMillis(500));

    @Override
    public Lock heldBy() {
        return Lock.SELECTOR_CHANGE;
    }

    /** Idle when the selector may change now, or nothing is left to do. */
    @Override
    public Step next(View view) {
        return advance(view, view.presentSet().setSpec(), view.target().setSpec())
                .ifRefused(Step.stall("spec", Lock.RECREATE));
    }

    private static Step advance(View view, SetSpec live, SetSpec target) {
        SelectorChangeStatus current = view.status().selectorChange;
        boolean changing = !live.selector().equals(target.selector());
        Set<String> keys =
                new TreeSet<>(Json.keys(Json.mergePatch(Json.tree(live.podLabels()), Json.tree(target.podLabels()))));
        if (current == null) {
            // A restore can bring back the label without the status.
            if (!changing) return end(view);
            boolean hasService =
                    view.snapshot().services().stream().anyMatch(service -> Ownership.owns(view.resource(), service));
            return hasService && !keys.isEmpty() ? enter(Phase.Labelling, keys) : Step.IDLE;
        }
        if (changing && (current.phase() == Phase.Leaving || !current.keys().containsAll(keys))) {
            keys.addAll(current.keys());
            return enter(current.phase() == Phase.Leaving ? Phase.Labelling : current.phase(), keys);
        }
        Step settled = settle(view, current);
        if (!changing)
            return settled.then(current.phase() == Phase.Leaving ? end(view) : enter(Phase.Leaving, current.keys()));
        return settled.then(TemporaryLabel.give(view))
                .then(current.phase() == Phase.Bridged ? Step.IDLE : enter(Phase.Bridged, current.keys()));
    }

    /** Follows each write that the endpoints controller has to see. */
    public static Step touch(View view) {
        SelectorChangeStatus current = view.status().selectorChange;
        return current == null ? Step.IDLE : record(current.phase(), current.keys());
    }

    /** Idle once the endpoints controller has had its moment. */
    static Step settle(View view, SelectorChangeStatus current) {
        return view.now().isBefore(Instant.parse(current.since()).plus(MOMENT))
                ? Step.begin().waiting(SETTLING, Lock.EVERYTHING)
                : Step.IDLE;
    }

    static Step enter(Phase phase, Collection<String> keys) {
        return record(phase, keys).acted(SETTLING.reason(), SETTLING.message());
    }

    static Step end(View view) {
        return TemporaryLabel.remove(view).edit(status -> status.selectorChange = null);
    }

    private static Step record(Phase phase, Collection<String> keys) {
        return Step.begin()
                .onAnswers(answers -> Step.begin()
                        .edit(status -> status.selectorChange =
                                new SelectorChangeStatus(phase, answers.at().toString(), List.copyOf(keys))));
    }
}
