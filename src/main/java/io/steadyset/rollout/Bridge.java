package io.steadyset.rollout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.BridgeStatus;
import io.steadyset.api.BridgeStatus.Phase;
import io.steadyset.api.Keys;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.ApiError;
import io.steadyset.cluster.Journal;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Step;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.Pod;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import io.steadyset.plan.Stored;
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
public record Bridge(Api api, Journal journal) {
    private static final Duration MOMENT = Duration.ofSeconds(2);
    private static final Step SETTLING =
            new Step("ChangingSelector", "moving the Services to the pods' new labels", Duration.ofMillis(500));

    /** A pod that starts while the bridge stands needs the label too, whatever else the pass can do. */
    public void labelPods(Snapshot snapshot) {
        BridgeStatus bridge = journal.status().bridge;
        if (bridge == null || bridge.phase() == Phase.Leaving) return;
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
        BridgeStatus bridge = journal.status().bridge;
        if (bridge != null) enter(bridge.phase(), bridge.keys());
    }

    /** Empty when the selector may change now, or nothing is left to do. */
    public Optional<Step> advance(SetSpec live, SetSpec target, Snapshot snapshot) {
        BridgeStatus bridge = journal.status().bridge;
        boolean changing = !live.selector().equals(target.selector());
        Set<String> keys =
                new TreeSet<>(Json.keys(Json.mergePatch(Json.tree(live.podLabels()), Json.tree(target.podLabels()))));
        if (bridge == null) {
            // A restore can bring back the label without the status.
            if (!changing) remove(snapshot);
            if (!changing
                    || keys.isEmpty()
                    || snapshot.services().stream().noneMatch(service -> Ownership.owns(journal.resource(), service)))
                return Optional.empty();
            return enter(Phase.Labelling, keys);
        }
        if (changing && (bridge.phase() == Phase.Leaving || !bridge.keys().containsAll(keys))) {
            keys.addAll(bridge.keys());
            return enter(bridge.phase() == Phase.Leaving ? Phase.Labelling : bridge.phase(), keys);
        }
        if (journal.now().isBefore(Instant.parse(bridge.since()).plus(MOMENT))) return Optional.of(SETTLING);
        if (changing) labelTheRest(snapshot);
        if (changing) return bridge.phase() == Phase.Bridged ? Optional.empty() : enter(Phase.Bridged, bridge.keys());
        if (bridge.phase() != Phase.Leaving) return enter(Phase.Leaving, bridge.keys());
        remove(snapshot);
        return Optional.empty();
    }

    /** For a deletion, which cannot count on a valid spec: the Services go by the labels that the pods have. */
    public Optional<Step> abandon(Snapshot snapshot) {
        BridgeStatus bridge = journal.status().bridge;
        LiveSet set = snapshot.set();
        if (bridge == null || set == null) return Optional.empty();
        for (Stored service : snapshot.services()) {
            if (!service.spec().path("selector").has(Keys.BRIDGE)) continue;
            ObjectNode update = service.json().deepCopy();
            ObjectNode selector = update.withObject("/spec/selector").without(Keys.BRIDGE);
            set.setSpec().serviceSelector().forEach(selector::put);
            api.replace(Kind.SERVICE, update);
            return enter(Phase.Leaving, bridge.keys());
        }
        if (journal.now().isBefore(Instant.parse(bridge.since()).plus(MOMENT))) return Optional.of(SETTLING);
        remove(snapshot);
        return Optional.empty();
    }

    private void remove(Snapshot snapshot) {
        snapshot.standingPods().filter(pod -> !pod.label(Keys.BRIDGE).isEmpty()).forEach(pod -> label(pod, null));
        journal.status().bridge = null;
    }

    private void label(Pod pod, @Nullable String value) {
        api.patchMetadata(
                Kind.POD, pod, Json.object().set("labels", Json.object().put(Keys.BRIDGE, value)));
    }

    private Optional<Step> enter(Phase phase, Collection<String> keys) {
        journal.status().bridge = new BridgeStatus(phase, journal.now().toString(), List.copyOf(keys));
        return Optional.of(Step.acted(SETTLING.reason(), SETTLING.message()));
    }
}
