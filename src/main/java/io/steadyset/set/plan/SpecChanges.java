package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.node.TextNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Change.Method;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names the differences between two specs, the contents of claim templates aside, and the pods that each restarts. */
record SpecChanges(Snapshot snapshot, SetSpec from, SetSpec to) {

    /**
     * @param restarting the pods that a change of template replaces
     * @param separately whether the in-place part goes ahead by itself, instead of with the restart
     */
    List<Change> ofTemplate(InPlace inPlace, List<String> restarting, Method method, boolean separately) {
        List<String> needingRestart = Difference.between("template", inPlace.template(), to.template()).stream()
                .map(Difference::field)
                .toList();
        return Difference.between("template", from.template(), to.template()).stream()
                .map(difference -> {
                    String field = difference.field();
                    Change rolling = difference.as(method, Cause.Template).restarting(restarting);
                    if (needingRestart.contains(field))
                        return inPlace.obstacle(field)
                                .map(why -> rolling.explained("not in place: " + why))
                                .orElse(rolling);
                    if (!separately) return rolling.explained("comes with the restart that another change needs");
                    return difference.as(
                            Method.InPlace, InPlace.isResources(field) ? Cause.Resources : Cause.PodMetadata);
                })
                .toList();
    }

    List<Change> ofTheRest() {
        List<Change> changes = new ArrayList<>();
        for (String field : Json.keys(from.json(), to.json())) {
            if (from.json().path(field).equals(to.json().path(field))) continue;
            Difference difference =
                    new Difference(field, from.json().path(field), to.json().path(field));
            switch (field) {
                case "template" -> {}
                case SetSpec.CLAIM_TEMPLATES -> changes.addAll(claimTemplates());
                case "selector" ->
                    changes.add(new Difference(
                                    field,
                                    TextNode.valueOf(from.selector().query()),
                                    TextNode.valueOf(to.selector().query()))
                            .as(Method.Recreate, Cause.Selector));
                case "serviceName" -> changes.add(difference.as(Method.Recreate, Cause.ServiceName));
                case "podManagementPolicy" -> changes.add(difference.as(Method.Recreate, Cause.PodManagementPolicy));
                case "revisionHistoryLimit" -> changes.add(difference.as(Method.Recreate, Cause.Other));
                case "replicas", "ordinals" -> changes.add(scale(field));
                case UpdateStrategy.FIELD -> changes.add(strategy());
                default -> changes.add(difference.as(Method.Update, Cause.Other));
            }
        }
        // A set that is created around running pods has no live count to differ from.
        if (snapshot.set() == null && snapshot.standingPods().anyMatch(pod -> !to.hasOrdinal(pod.ordinal())))
            changes.add(scale("replicas"));
        return changes;
    }

    /** An added template that pods lack is listed with their replacement. */
    private List<Change> claimTemplates() {
        Stream<Change> removed = from.claimTemplates().stream()
                .filter(template -> to.claimTemplate(template.name()).isEmpty())
                .map(template -> Change.of(template.field(), Method.Recreate, Cause.ClaimTemplates)
                        .explained("removed; its claims are kept"));
        Stream<Change> added = to.claimTemplates().stream()
                .filter(template -> from.claimTemplate(template.name()).isEmpty()
                        && names(pod -> to.hasOrdinal(pod.ordinal()) && !pod.mounts(template.name() + "-" + pod.name()))
                                .isEmpty())
                .map(template -> Change.of(template.field(), Method.Recreate, Cause.ClaimTemplates)
                        .explained("added"));
        boolean reordered = from.claimNames().equals(to.claimNames())
                && !from.claimTemplates().stream()
                        .map(ClaimTemplate::name)
                        .toList()
                        .equals(to.claimTemplates().stream()
                                .map(ClaimTemplate::name)
                                .toList());
        return reordered
                ? List.of(Change.of(SetSpec.CLAIM_TEMPLATES, Method.Recreate, Cause.ClaimTemplates)
                        .explained("reordered"))
                : Stream.concat(removed, added).toList();
    }

    private Change scale(String field) {
        List<String> removed = names(pod -> !to.hasOrdinal(pod.ordinal()));
        Change change = snapshot.set() == null
                ? Change.of(field, Method.Scale, Cause.Other)
                : new Difference(field, from.json().path(field), to.json().path(field)).as(Method.Scale, Cause.Other);
        return removed.isEmpty() ? change : change.explained("stops " + String.join(", ", removed));
    }

    /** Leaving OnDelete or lowering a partition lets a rollout that was held back go on. */
    Change strategy() {
        LiveSet set = snapshot.set();
        List<String> released = names(pod -> set != null
                && to.rolls(pod.ordinal())
                && !from.rolls(pod.ordinal())
                && (!set.observed() || !pod.revision().equals(set.updateRevision())));
        return released.isEmpty()
                ? Change.of(UpdateStrategy.FIELD, Method.Update, Cause.Other)
                : Change.of(UpdateStrategy.FIELD, Method.RollingUpdate, Cause.Template)
                        .restarting(released);
    }

    List<String> names(Predicate<Pod> filter) {
        return snapshot.standingPods().filter(filter).map(Pod::name).toList();
    }
}
