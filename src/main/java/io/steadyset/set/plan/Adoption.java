package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a new selector means for pods that have the set's names and are not its own. The set that adopts them is the
 * live one with new labels, and only later gets the rest of the edit. So they have to fit both.
 */
record Adoption(Snapshot snapshot, Wanted desired, SetSpec from, SetSpec to) {

    /** Refuses the selector if it could bring in pods only to stop them. */
    boolean isHarmless(Draft draft) {
        List<String> unfit = snapshot.standingPods()
                .filter(pod ->
                        !isOwn(pod) && !(isCounted(pod) && hasVolumes(pod) && (hasTemplate(pod) || mayDiffer(pod))))
                .map(Pod::name)
                .toList();
        if (unfit.isEmpty()) return true;
        draft.refuse(
                Reason.SelectorConflict,
                "selector",
                to.selector().query() + " would adopt " + Names.few(unfit)
                        + ", which this set does not run, and could stop them",
                "First give the set their count, pod spec and claim templates, then change only its selector and labels; or delete them.");
        return false;
    }

    /** The pods that the set has to do with, once it is settled which selector it gets. */
    Snapshot outcome() {
        return to.selector().equals(from.selector())
                ? snapshot.with(
                        snapshot.set(),
                        snapshot.pods().stream().filter(this::isOwn).toList())
                : snapshot;
    }

    private boolean isOwn(Pod pod) {
        LiveSet set = snapshot.set();
        return set == null || pod.ownedBy(set.uid()) || from.selector().matches(pod.labels());
    }

    /** Where there is a drain, {@code to} still counts the pods that are to leave. */
    private boolean isCounted(Pod pod) {
        return from.hasOrdinal(pod.ordinal())
                && to.hasOrdinal(pod.ordinal())
                && (!desired.setsReplicas() || desired.spec().hasOrdinal(pod.ordinal()));
    }

    private boolean hasVolumes(Pod pod) {
        return Stream.of(from, to)
                .flatMap(spec -> spec.claimNames().stream())
                .allMatch(claim -> pod.mounts(claim + "-" + pod.name()));
    }

    /** Nothing rolls it at any point of the edit, and its successor will find its data. */
    private boolean mayDiffer(Pod pod) {
        return !from.rolls(pod.ordinal())
                && from.firstOrdinal() == to.firstOrdinal()
                && UpdateStrategy.of(from).equals(UpdateStrategy.of(desired.spec()))
                && Structure.mountsAlike(pod, from)
                && Structure.mountsAlike(pod, to);
    }

    /** A pod that has only lost its labels is on the set's revision, and is treated as the other pods are. */
    private boolean hasTemplate(Pod pod) {
        LiveSet set = snapshot.set();
        if (set != null && pod.revision().equals(set.updateRevision())) return true;
        ObjectNode relabelled = Json.copy(from.template());
        relabelled.withObject("/metadata").set("labels", Json.tree(to.podLabels()));
        return relabelled.equals(to.template())
                && relabelled.equals(snapshot.revisions().get(pod.revision()));
    }
}
