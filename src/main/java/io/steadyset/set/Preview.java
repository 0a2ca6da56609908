package io.steadyset.set;

import io.steadyset.api.Cause;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Refusal;
import io.steadyset.model.Snapshot;
import io.steadyset.set.dryrun.Normaliser;
import io.steadyset.set.plan.Circumstances;
import io.steadyset.set.plan.Decision;
import io.steadyset.set.plan.Mandate;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.Wanted;
import io.steadyset.step.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The plan for a resource that is not stored yet, made with reads and dry runs alone. */
public record Preview(Cluster cluster, Planning.Purpose purpose, Instant now) {
    /** So long that no remount is ever due. */
    private static final Duration RESIZE_DEADLINE = Duration.ofDays(1);

    public Observer observer() {
        return new Observer(cluster);
    }

    public Normaliser normaliser() {
        return new Normaliser(cluster, purpose != Planning.Purpose.FORECAST_READ_ONLY);
    }

    /** A spec that is refused gives a plan with that problem and no change. */
    public Plan of(Supplier<? extends Mandate> mandate, @Nullable LiveSet set) {
        return of(mandate, set, Map.of());
    }

    /** @param refusals why a kind of change cannot be made in place */
    public Plan of(Supplier<? extends Mandate> source, @Nullable LiveSet set, Map<Cause, String> refusals) {
        try {
            Mandate mandate = source.get();
            Wanted wanted = new Wanted(mandate, normaliser().normalise(mandate.written(set), set, null));
            Snapshot snapshot = observer().observe(mandate, set, List.of(wanted.spec()));
            // The operator forgets a failure as soon as the template changes.
            mandate.status().health.failed = null;
            Plan first = plan(snapshot, wanted, refusals);
            LiveSet restored = first.target();
            // The operator brings a missing set back as it was, and a preview must show what follows that too.
            return restored == null
                            || snapshot.orphanedTemplate() == null
                            || mandate.owner()
                                    .map(owner -> owner.status().lastKnown)
                                    .isEmpty()
                    ? first
                    : plan(snapshot.restoredAs(restored), wanted, refusals).after(first);
        } catch (Refusal refusal) {
            return Plan.untouched(List.of(), List.of(refusal.problem()));
        }
    }

    private Plan plan(Snapshot snapshot, Wanted wanted, Map<Cause, String> refusals) {
        Decision decision = new Planning(cluster, purpose)
                .forecast(
                        snapshot, wanted, new Circumstances(now, RESIZE_DEADLINE, new HashMap<>(refusals), List.of()));
        return decision.whole().with(decision.allowed().problems());
    }
}
