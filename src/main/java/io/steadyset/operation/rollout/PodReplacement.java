package io.steadyset.operation.rollout;

import static java.util.Objects.requireNonNull;

import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Lookups;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.PodPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The one way in which the operator replaces pods: one at a time, by eviction so that disruption
 * budgets hold, and each available before the next goes. The choice is made afresh in each reconcile.
 */
public final class PodReplacement implements Operation {
    public static final String BUDGET = "DisruptionBudget";
    private static final String REASON = "ReplacingPods";

    @Override
    public Step next(View view) {
        LiveSet set = view.presentSet();
        PodPlan pods = view.plan().pods();
        if (pods.replace().isEmpty()
                || !set.observed()
                || !set.setSpec().sameStructure(view.target().setSpec())) return Step.IDLE;
        return of(pods, view.snapshot(), view.options().lastPods().map(Selector::new), view.cluster(), view.now());
    }

    /**
     * Also for a labelled set, which has no status to view.
     *
     * @param last selects the pods to take last
     */
    public static Step of(PodPlan plan, Snapshot snapshot, Optional<Selector> last, Lookups cluster, Instant now) {
        LiveSet set = requireNonNull(snapshot.set());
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
        // A migration waits for the pods that a wedged one keeps from coming back.
        if (snapshot.migrating(next.ordinal()) && !wedged.equals(Optional.of(next)))
            return Step.begin().waiting(REASON, "waiting for a VolumeMigration before replacing " + next.name());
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
                return Step.begin()
                        .waiting(
                                new Progress(
                                        REASON,
                                        "waiting for " + name + " before replacing " + next.name(),
                                        Duration.ofSeconds(1)),
                                Lock.EVERYTHING);
        }
        return cluster.successorRefused(set, next).map(Step.begin()::abort).orElseGet(() -> evict(next));
    }

    private static Step evict(Pod pod) {
        return Step.begin()
                .write(new Target.Evicted(pod))
                .ifFailed(
                        error -> error.code() == 429 && error.says("disruption budget"),
                        error -> Step.begin()
                                .waiting(
                                        BUDGET,
                                        "a PodDisruptionBudget does not let " + pod.name()
                                                + " go yet; if it never will, loosen it"))
                .announce("ReplacingPod", "Evicted " + pod.name())
                .sentRegardless()
                .acted(REASON, "replacing " + pod.name());
    }
}
