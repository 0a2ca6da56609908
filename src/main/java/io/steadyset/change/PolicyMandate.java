package io.steadyset.change;

import static java.util.Objects.requireNonNull;

import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.health.PodHealth;
import io.steadyset.set.plan.Circumstances;
import io.steadyset.set.plan.HeldRollout;
import io.steadyset.set.plan.InPlace;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.PodPlan;
import io.steadyset.set.plan.Wanted;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a StatefulSetChange with {@code followPolicy} asks of a set: no edit, and the {@link HeldRollout} of its pods.
 *
 * @param allowed whether someone has allowed this template's restarts with the change that brought it
 * @param leavesPods whether the pods are another change's to replace for now, or this change is being deleted
 */
record PolicyMandate(ChangeMandate change, Map<String, InPlace> patched, boolean allowed, boolean leavesPods)
        implements PodsMandate {

    @Override
    public Plan plan(Snapshot snapshot, SetSpec wanted, Circumstances circumstances, boolean approved) {
        LiveSet live = requireNonNull(snapshot.set());
        if (leavesPods)
            return new Plan(
                    List.of(),
                    List.of(),
                    resource().terminating() ? UpdateStrategy.withoutAddedPartition(live) : live,
                    null,
                    List.of(),
                    live.setSpec(),
                    PodPlan.NONE,
                    List.of());
        return new HeldRollout(live, snapshot, new Wanted(this, wanted), patched)
                .plan(
                        circumstances,
                        approved,
                        pod -> PodHealth.hasFailed(pod, options().health(), status().health, circumstances.now()));
    }

    @Override
    public Optional<String> approvalGate(@Nullable LiveSet live, boolean beyondStrategy) {
        return options().restarts().approvalGate().filter(any -> !allowed);
    }
}
