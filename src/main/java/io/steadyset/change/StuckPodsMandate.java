package io.steadyset.change;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.plan.Circumstances;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.PodPlan;
import io.steadyset.set.plan.StuckPods;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a StatefulSetChange with {@code replaceStuckPods} asks of a set: no edit, and a new pod for each of the {@link StuckPods}. */
record StuckPodsMandate(ChangeMandate change) implements PodsMandate {

    /** A change that is being deleted replaces no further pod, and takes its partition back. */
    @Override
    public Plan plan(Snapshot snapshot, SetSpec wanted, Circumstances circumstances, boolean approved) {
        LiveSet live = requireNonNull(snapshot.set());
        PodPlan pods = resource().terminating() ? PodPlan.NONE : StuckPods.of(live, snapshot);
        LiveSet target = resource().terminating()
                ? UpdateStrategy.withoutAddedPartition(live)
                : StuckPods.prepared(live, snapshot, pods.replace());
        List<Change> changes = pods.replace().isEmpty()
                ? List.of()
                : List.of(Change.of("template", Change.Method.Replace, Cause.Template)
                        .restarting(pods.replace())
                        .explained(StuckPods.WHY));
        return new Plan(changes, List.of(), target, null, List.of(), live.setSpec(), pods, List.of());
    }

    /** A stuck pod is down already. */
    @Override
    public Optional<String> approvalGate(@Nullable LiveSet live, boolean beyondStrategy) {
        return Optional.empty();
    }
}
