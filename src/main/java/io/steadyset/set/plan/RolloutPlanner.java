package io.steadyset.set.plan;

import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.RestartOptions;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the StatefulSet controller may go on rolling by itself, and which pods the
 * operator replaces instead. The first of these that applies overrides the user's update strategy:
 *
 * <ol>
 *   <li>Pods lack a volume: OnDelete.
 *   <li>A pod fails on the newest revision: a partition above every pod that is still on an older
 *       one, so that even a pod that is evicted comes back as it was.
 *   <li>Stops have an order, hooks or a window, or unready ones on a superseded revision go first: OnDelete.
 *       Never under the user's own partition, below which a pod would come back on the newest template.
 * </ol>
 *
 * @param from the live spec, with the user's strategy
 */
record RolloutPlanner(Snapshot snapshot, Wanted desired, Circumstances circumstances, SetSpec from, SetSpec to) {

    /**
     * @param override the strategy for the set to have instead of the user's
     * @param excused pods that are not waited for between replacements
     */
    record Course(@Nullable UpdateStrategy override, List<Change> replacing, List<String> excused) {
        static Course under(@Nullable UpdateStrategy override) {
            return new Course(override, List.of(), List.of());
        }
    }

    boolean ordersPods() {
        return snapshot.set() != null
                && to.knownStrategy()
                && !to.onDelete()
                && to.partition() == 0
                && desired.options().restarts().guardsStops();
    }

    /** Under the user's partition the strategy stays, and only the controller's hold keeps the pods for the operator. */
    boolean replacesPods() {
        RestartOptions restarts = desired.options().restarts();
        return snapshot.set() != null
                && to.knownStrategy()
                && (to.onDelete() ? restarts.underOnDelete() : restarts.guardsStops());
    }

    /** @param restarting the pods that this reconcile's change of template or strategy restarts */
    Course course(List<Change> addedClaims, List<String> restarting) {
        LiveSet set = snapshot.set();
        UpdateStrategy onDelete = UpdateStrategy.ON_DELETE;
        if (set == null) return Course.under(addedClaims.isEmpty() ? null : onDelete);
        boolean applied = set.observed() && from.template().equals(to.template());
        List<Pod> outdated = snapshot.standingPods()
                .filter(pod -> applied
                        && to.updates(pod.ordinal(), desired.options().restarts())
                        && !pod.revision().equals(set.updateRevision()))
                .toList();
        List<Pod> stuck = outdated.stream().filter(pod -> !pod.ready()).toList();
        List<Change> healing =
                stuck.isEmpty() ? List.of() : List.of(replace(stuck).explained(StuckPods.WHY));
        if (!addedClaims.isEmpty())
            return new Course(
                    onDelete,
                    Stream.concat(addedClaims.stream(), healing.stream()).toList(),
                    List.of());
        if (!to.knownStrategy() || !desired.mandate().isWholeSpec()) return Course.under(null);
        List<Pod> due = desired.status().health.blamed == null ? outdated : stuck;
        if (to.onDelete())
            return new Course(
                    null,
                    due.isEmpty() ? List.of() : List.of(replace(due)),
                    StuckPods.bystanders(set, snapshot, stuck));

        UpdateStrategy unchanged = desired.status().rollout != null ? UpdateStrategy.of(set) : null;
        if (!restarting.isEmpty()) {
            boolean heals = to.partition() == 0
                    && snapshot.standingPods().anyMatch(pod -> !pod.ready() && restarting.contains(pod.name()));
            return Course.under(ordersPods() || heals ? onDelete : null);
        }
        if (!applied) return Course.under(unchanged);
        if (outdated.isEmpty()) return Course.under(null);
        if (desired.status().health.blamed != null) return Course.under(partition(set, outdated));
        if (replacesPods())
            return new Course(
                    ordersPods() ? onDelete : null,
                    List.of(replace(outdated)),
                    StuckPods.bystanders(set, snapshot, stuck));
        if (!stuck.isEmpty())
            return new Course(
                    to.partition() == 0 ? onDelete : null, healing, StuckPods.bystanders(set, snapshot, stuck));
        // Under Parallel the controller would take the next pod while a healed one is still starting.
        boolean starting = snapshot.pods().stream()
                        .filter(pod -> pod.availableAt(circumstances.now(), to.minReady()))
                        .count()
                < from.replicas();
        return Course.under(starting && to.partition() == 0 ? unchanged : null);
    }

    private UpdateStrategy partition(LiveSet set, List<Pod> outdated) {
        int above = outdated.get(outdated.size() - 1).ordinal() - to.firstOrdinal() + 1;
        // New ordinals start on the older revision too.
        int partition = to.replicas() > from.replicas()
                ? to.replicas()
                : Math.max(above, Math.min(set.setSpec().partition(), to.replicas()));
        return UpdateStrategy.of(to).containing(partition, UpdateStrategy.of(set));
    }

    private static Change replace(List<Pod> pods) {
        return Change.of("template", Change.Method.Replace, Cause.Template)
                .restarting(pods.stream().map(Pod::name).toList());
    }
}
