package io.steadyset.plan;

import io.steadyset.api.Reason;
import java.util.List;

/**
 * What a new selector means for pods that have the set's names and are not its own. The set may adopt them to keep
 * them, but an edit of the selector must not be what stops them.
 */
record Adoption(Snapshot snapshot, SetSpec from, SetSpec to) {

    /** Refuses the selector if it would bring in pods only to stop them. */
    boolean isHarmless(Draft draft) {
        LiveSet set = snapshot.set();
        if (set == null) return true;
        List<String> stopped = snapshot.standingPods()
                .filter(pod -> !isOwn(pod, set) && wouldStop(pod, set))
                .map(Pod::name)
                .toList();
        if (stopped.isEmpty()) return true;
        draft.refuse(
                Reason.SelectorConflict,
                "selector",
                to.selector().query() + " would adopt " + Names.few(stopped)
                        + ", which this set does not run, and then stop them",
                "Use the template and replicas that they have until they are adopted, or delete them.");
        return false;
    }

    /** The set's view while it keeps its selector. */
    Snapshot declined() {
        LiveSet set = snapshot.set();
        return set == null
                ? snapshot
                : snapshot.with(
                        set,
                        snapshot.pods().stream().filter(pod -> isOwn(pod, set)).toList());
    }

    private boolean isOwn(Pod pod, LiveSet set) {
        return pod.ownedBy(set.uid()) || from.selector().matches(pod.labels());
    }

    /** One that has only lost its labels is on the set's revision, and shares the others' fate. */
    private boolean wouldStop(Pod pod, LiveSet set) {
        return !to.hasOrdinal(pod.ordinal())
                || (to.rolls(pod.ordinal())
                        && !pod.revision().equals(set.updateRevision())
                        && !to.template().equals(snapshot.revisions().get(pod.revision())));
    }
}
