package io.steadyset.set.recreation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Selector;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A PodDisruptionBudget with {@code maxUnavailable} or a percentage expects as many pods as their controllers ask for.
 * While a set is absent its pods still count as healthy but are not expected, so a budget that also covers other pods
 * allows too many evictions. Kubernetes evicts no pod that two budgets cover, so a temporary second budget blocks evictions meanwhile.
 */
record SharedBudgets(Cluster cluster, ObjectNode owner, LiveSet set) {
    private static final String RECOUNT = Keys.GROUP + "/recount";

    /** How many pods each such budget expects. */
    Map<String, Integer> find(Snapshot snapshot, List<Stored> budgets) {
        return budgets.stream()
                .filter(budget -> budget.label(Keys.STATEFUL_SET).isEmpty()
                        && (budget.spec().has("maxUnavailable")
                                || budget.spec().path("minAvailable").isTextual())
                        && expected(budget) > set.setSpec().replicas()
                        && snapshot.standingPods()
                                .anyMatch(pod -> new Selector(budget.spec().path("selector")).matches(pod.labels())))
                .collect(Collectors.toMap(Stored::name, SharedBudgets::expected));
    }

    List<Write> block(Set<String> names) {
        if (names.isEmpty()) return List.of();
        List<Write> seconds = new ArrayList<>();
        List<Stored> all = all();
        for (Stored budget : all) {
            String name = budget.name() + "-" + Json.digest(set.name());
            if (!names.contains(budget.name())
                    || all.stream().anyMatch(other -> other.name().equals(name))) continue;
            ObjectNode second = Json.object().put("apiVersion", "policy/v1").put("kind", "PodDisruptionBudget");
            second.putObject("metadata")
                    .put("name", name)
                    .put("namespace", set.namespace())
                    .putObject("labels")
                    .put(Keys.STATEFUL_SET, set.name());
            // The second budget is deleted together with the resource, should the operator never come back.
            second.withObject("/metadata").putArray("ownerReferences").add(owner);
            second.putObject("spec")
                    .put("maxUnavailable", 0)
                    .set("selector", budget.spec().path("selector"));
            seconds.add(Write.created(Kind.BUDGET, second));
        }
        return seconds;
    }

    /** Makes each budget count again that expects fewer pods than it did. A pod's event updates only one of its budgets, which may have been the temporary one. */
    List<Write> recount(Map<String, Integer> budgets) {
        if (budgets.isEmpty()) return List.of();
        return all().stream()
                .filter(budget -> expected(budget) < budgets.getOrDefault(budget.name(), 0))
                .flatMap(budget ->
                        Stream.of("true", "").map(value -> Write.annotation(Kind.BUDGET, budget, RECOUNT, value)))
                .toList();
    }

    List<Write> unblock() {
        return all().stream()
                .filter(budget -> budget.label(Keys.STATEFUL_SET).equals(set.name()))
                .map(budget -> Write.deletionIfUnchanged(Kind.BUDGET, budget))
                .toList();
    }

    private List<Stored> all() {
        return cluster.listIfAllowed(Kind.BUDGET, set.namespace());
    }

    private static int expected(Stored budget) {
        return budget.status().path("expectedPods").asInt();
    }
}
