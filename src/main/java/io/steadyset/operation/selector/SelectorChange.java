package io.steadyset.operation.selector;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.api.SelectorChangeStatus.Phase;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.Progress;
import io.steadyset.plan.Ownership;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps our Services' endpoints while the labels that they select by change.
 *
 * <ol>
 *   <li>Labelling: each pod gets a temporary label.
 *   <li>Bridged: the Services select by it, and the set is recreated with its new selector.
 *   <li>Leaving: the Services select by the new labels, and the temporary one goes.
 * </ol>
 *
 * The endpoints controller sees pods and Services through separate caches, and nothing shows when
 * they have caught up, so each stage is given a moment before the next.
 */
public record SelectorChange(Api api, Journal journal) {
    private static final Duration MOMENT = Duration.ofSeconds(2);
    private static final Progress SETTLING =
            new Progress("ChangingSelector", "moving the Services to the pods' new labels", Duration.ofMillis(500));

    /** A pod that starts during a change of selector needs the label too, whatever else the reconcile can do. */
    public void labelPods(Snapshot snapshot) {
        SelectorChangeStatus selectorChange = journal.status().selectorChange;
        if (selectorChange == null
                || (selectorChange.phase() == Phase.Leaving
                        && snapshot.services().stream()
                                .noneMatch(service ->
                                        service.spec().path("selector").has(Keys.BRIDGE)))) return;
        try {
            labelTheRest(snapshot);
        } catch (ApiError e) {
            // It is reported when the change of selector is due, and holds up nothing else.
            if (!e.refusedOnItsMerits()) throw e;
        }
    }

    private void labelTheRest(Snapshot snapshot) {
        snapshot.standingPods()
                .filter(pod -> !pod.label(Keys.BRIDGE).equals(journal.resource().uid()))
                .forEach(pod -> {
                    label(pod, journal.resource().uid());
                    touch();
                });
    }

    /** To be called after each write that the endpoints controller has to see. */
    public void touch() {
        SelectorChangeStatus selectorChange = journal.status().selectorChange;
        if (selectorChange != null) enter(selectorChange.phase(), selectorChange.keys());
    }

    /** Empty when the selector may change now, or nothing is left to do. */
    public Optional<Progress> advance(SetSpec live, SetSpec target, Snapshot snapshot) {
        SelectorChangeStatus selectorChange = journal.status().selectorChange;
        boolean changing = !live.selector().equals(target.selector());
        Set<String> keys =
                new TreeSet<>(Json.keys(Json.mergePatch(Json.tree(live.podLabels()), Json.tree(target.podLabels()))));
        if (selectorChange == null) {
            // A restore can bring back the label without the status.
            if (!changing) remove(snapshot);
            if (!changing
                    || keys.isEmpty()
                    || snapshot.services().stream().noneMatch(service -> Ownership.owns(journal.resource(), service)))
                return Optional.empty();
            return enter(Phase.Labelling, keys);
        }
        if (changing
                && (selectorChange.phase() == Phase.Leaving
                        || !selectorChange.keys().containsAll(keys))) {
            keys.addAll(selectorChange.keys());
            return enter(selectorChange.phase() == Phase.Leaving ? Phase.Labelling : selectorChange.phase(), keys);
        }
        if (journal.now().isBefore(Instant.parse(selectorChange.since()).plus(MOMENT))) return Optional.of(SETTLING);
        if (changing) labelTheRest(snapshot);
        if (changing)
            return selectorChange.phase() == Phase.Bridged
                    ? Optional.empty()
                    : enter(Phase.Bridged, selectorChange.keys());
        if (selectorChange.phase() != Phase.Leaving) return enter(Phase.Leaving, selectorChange.keys());
        remove(snapshot);
        return Optional.empty();
    }

    /** For a deletion, which cannot count on a valid spec: the Services go by the labels that the pods have. */
    public Optional<Progress> abandon(Snapshot snapshot) {
        SelectorChangeStatus selectorChange = journal.status().selectorChange;
        LiveSet set = snapshot.set();
        if (selectorChange == null || set == null) return Optional.empty();
        for (Stored service : snapshot.services()) {
            if (!service.spec().path("selector").has(Keys.BRIDGE)) continue;
            ObjectNode update = service.json().deepCopy();
            ObjectNode selector = update.withObject("/spec/selector").without(Keys.BRIDGE);
            set.setSpec().serviceSelector().forEach(selector::put);
            Dependents.write(api, Target.replaced(Kind.SERVICE, update));
            return enter(Phase.Leaving, selectorChange.keys());
        }
        if (journal.now().isBefore(Instant.parse(selectorChange.since()).plus(MOMENT))) return Optional.of(SETTLING);
        remove(snapshot);
        return Optional.empty();
    }

    private void remove(Snapshot snapshot) {
        snapshot.standingPods().filter(pod -> !pod.label(Keys.BRIDGE).isEmpty()).forEach(pod -> label(pod, null));
        journal.status().selectorChange = null;
    }

    private void label(Pod pod, @Nullable String value) {
        Dependents.write(
                api,
                Target.metadata(
                        Kind.POD, pod, Json.object().set("labels", Json.object().put(Keys.BRIDGE, value))));
    }

    private Optional<Progress> enter(Phase phase, Collection<String> keys) {
        journal.status().selectorChange =
                new SelectorChangeStatus(phase, journal.now().toString(), List.copyOf(keys));
        return Optional.of(Progress.acted(SETTLING.reason(), SETTLING.message()));
    }
}
