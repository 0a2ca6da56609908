package io.steadyset.operation.rollout;

import io.steadyset.dependent.Dependents;
import io.steadyset.dryrun.Successors;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Progress;
import io.steadyset.plan.PodPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The one way in which the operator replaces pods: one at a time, by eviction so that disruption
 * budgets hold, and each available before the next goes. The choice is made afresh in each reconcile.
 */
public record PodReplacement(Api api, Instant now, BiConsumer<String, String> announce) {
    public static final String BUDGET = "DisruptionBudget";
    private static final String REASON = "ReplacingPods";

    /** @param last selects the pods to take last */
    public Progress advance(PodPlan plan, LiveSet set, Snapshot snapshot, Optional<Selector> last) {
        List<String> names = plan.replace();
        SetSpec spec = set.setSpec();
        List<Pod> due = snapshot.pods().stream()
                .filter(pod -> names.contains(pod.name()))
                .toList();
        // The controller gets no further than the first pod that lacks a volume, so no higher one would come back.
        Optional<Pod> wedged = due.stream()
                .filter(pod -> spec.claimTemplates().stream()
                        .anyMatch(template -> !pod.mounts(template.name() + "-" + pod.name())))
                .findFirst();
        Optional<Pod> unready = due.stream().filter(pod -> !pod.ready()).findFirst();
        Pod next = Stream.concat(wedged.stream(), unready.stream())
                .min(Comparator.comparingInt(Pod::ordinal))
                .orElseGet(() -> Collections.min(
                        due,
                        Comparator.comparing((Pod pod) -> last.filter(selector -> selector.matches(pod.labels()))
                                        .isPresent())
                                .thenComparing(Pod::ordinal, Comparator.reverseOrder())));
        boolean blocksHigher = wedged.isPresent() || (unready.isPresent() && spec.ordered());

        for (int ordinal : spec.ordinals().toArray()) {
            String name = set.name() + "-" + ordinal;
            Pod other = snapshot.pod(name).orElse(null);
            boolean awaited = other == null
                    ? !(blocksHigher && ordinal > next.ordinal())
                    : other.terminating()
                            || (!names.contains(name)
                                    && !plan.excused().contains(name)
                                    && !other.availableAt(now, spec.minReady()));
            if (awaited)
                return new Progress(
                        REASON, "waiting for " + name + " before replacing " + next.name(), Duration.ofSeconds(1));
        }

        Optional<Problem> refused = new Successors(api, set).refusal(spec, List.of(next));
        if (refused.isPresent()) throw new Refusal(refused.get());
        try {
            Dependents.write(api, new Target.Evicted(next));
        } catch (ApiError e) {
            if (e.code() != 429 || !e.says("disruption budget")) throw e;
            return Progress.waiting(
                    BUDGET,
                    "a PodDisruptionBudget does not let " + next.name() + " go yet; if it never will, loosen it");
        }
        announce.accept("ReplacingPod", "Evicted " + next.name());
        return Progress.acted(REASON, "replacing " + next.name());
    }
}
