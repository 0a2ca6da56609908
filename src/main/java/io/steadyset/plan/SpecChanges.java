package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Change.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Names the differences between two specs, claim templates aside, and the pods that each restarts. */
record SpecChanges(Snapshot snapshot, SetSpec from, SetSpec to, JsonNode liveTemplate) {

    List<Change> list() {
        List<Change> changes = new ArrayList<>();
        List<String> template = TemplateMerge.differences("template", liveTemplate, to.template());
        List<String> rolled = names(pod -> to.rolls(pod.ordinal()));
        template.forEach(field -> changes.add(
                Change.of(field, Method.RollingUpdate, Cause.Template).restarting(rolled)));
        for (String field : Json.keys(from.json(), to.json())) {
            if (from.json().path(field).equals(to.json().path(field))) continue;
            switch (field) {
                case "template", SetSpec.CLAIM_TEMPLATES -> {}
                case "serviceName" -> changes.add(Change.of(field, Method.Recreate, Cause.ServiceName));
                case "podManagementPolicy" -> changes.add(Change.of(field, Method.Recreate, Cause.PodManagementPolicy));
                case "replicas", "ordinals" -> changes.add(scale(field));
                case "updateStrategy" -> changes.add(strategy());
                default -> changes.add(Change.of(field, Method.Update, Cause.Other));
            }
        }
        // A set that is created around running pods has no live count to differ from.
        if (snapshot.set() == null && snapshot.standingPods().anyMatch(pod -> !to.hasOrdinal(pod.ordinal())))
            changes.add(scale("replicas"));
        return changes;
    }

    private Change scale(String field) {
        List<String> removed = names(pod -> !to.hasOrdinal(pod.ordinal()));
        Change change = Change.of(field, Method.Scale, Cause.Other);
        return removed.isEmpty() ? change : change.explained("stops " + String.join(", ", removed));
    }

    /** Leaving OnDelete or lowering a partition lets a rollout that was held back go on. */
    private Change strategy() {
        LiveSet set = snapshot.set();
        List<String> released = names(pod -> set != null
                && to.rolls(pod.ordinal())
                && !from.rolls(pod.ordinal())
                && (!set.observed() || !pod.revision().equals(set.updateRevision())));
        return released.isEmpty()
                ? Change.of("updateStrategy", Method.Update, Cause.Other)
                : Change.of("updateStrategy", Method.RollingUpdate, Cause.Template)
                        .restarting(released);
    }

    private List<String> names(Predicate<Pod> filter) {
        return snapshot.standingPods().filter(filter).map(Pod::name).toList();
    }
}
