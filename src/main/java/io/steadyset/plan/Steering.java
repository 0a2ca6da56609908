package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the StatefulSet controller may go on rolling by itself, and which pods the
 * operator replaces instead. The first of these that applies holds the set:
 *
 * <ol>
 *   <li>Pods lack a volume: OnDelete.
 *   <li>A pod fails on the newest revision: a partition above every pod that is still on an older
 *       one, so that even a pod that is evicted comes back as it was.
 *   <li>Pods go in the user's order, or unready ones on a superseded revision go first: OnDelete.
 * </ol>
 *
 * @param from the live spec, with the user's strategy
 */
record Steering(Snapshot snapshot, Desired desired, Circumstances circumstances, SetSpec from, SetSpec to) {

    /** @param hold the strategy for the set to have instead of the user's */
    record Course(@Nullable JsonNode hold, List<Change> replacing) {}

    boolean ordersPods() {
        return snapshot.set() != null
                && !to.onDelete()
                && desired.options().lastPods().isPresent();
    }

    /** @param restarting the pods that this pass's change of template or strategy restarts */
    Course course(List<Change> addedClaims, List<String> restarting) {
        LiveSet set = snapshot.set();
        JsonNode onDelete = Json.object().put("type", "OnDelete");
        if (!addedClaims.isEmpty()) return new Course(onDelete, addedClaims);
        if (set == null || to.onDelete()) return new Course(null, List.of());
        boolean held = desired.status().rollout != null;
        if (!restarting.isEmpty()) {
            boolean heals = snapshot.standingPods().anyMatch(pod -> !pod.ready() && restarting.contains(pod.name()));
            return new Course(ordersPods() || heals ? onDelete : null, List.of());
        }
        if (!set.observed()) return new Course(held ? set.spec().path("updateStrategy") : null, List.of());

        List<Pod> outdated = snapshot.standingPods()
                .filter(pod -> to.rolls(pod.ordinal()) && !pod.revision().equals(set.updateRevision()))
                .toList();
        if (outdated.isEmpty() || !from.template().equals(to.template())) return new Course(null, List.of());
        if (circumstances.ailments().stream().anyMatch(ailment -> ailment.blames(set, snapshot)))
            return new Course(partition(set, outdated), List.of());
        if (ordersPods() && held) return new Course(onDelete, List.of(replace(outdated)));
        List<Pod> stuck = outdated.stream().filter(pod -> !pod.ready()).toList();
        if (!stuck.isEmpty())
            return new Course(onDelete, List.of(replace(stuck).explained("unready on a superseded revision")));
        // Under Parallel the controller would take the next pod while a healed one is still starting.
        boolean starting = snapshot.pods().stream().filter(Pod::ready).count() < from.replicas();
        return new Course(held && starting ? set.spec().path("updateStrategy") : null, List.of());
    }

    private JsonNode partition(LiveSet set, List<Pod> outdated) {
        int above = outdated.get(outdated.size() - 1).ordinal() - to.firstOrdinal() + 1;
        // New ordinals start on the older revision too.
        int partition = to.replicas() > from.replicas()
                ? to.replicas()
                : Math.max(above, set.setSpec().partition());
        ObjectNode strategy = Json.copy(to.json().path("updateStrategy"));
        strategy.withObject("/rollingUpdate").put("partition", partition);
        return strategy;
    }

    private static Change replace(List<Pod> pods) {
        return Change.of("template", Change.Method.Replace, Cause.Template)
                .restarting(pods.stream().map(Pod::name).toList());
    }
}
