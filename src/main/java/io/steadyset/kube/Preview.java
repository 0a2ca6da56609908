package io.steadyset.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Status;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.StoredStatus;
import io.steadyset.plan.ChangeRequest;
import io.steadyset.plan.Circumstances;
import io.steadyset.plan.Desired;
import io.steadyset.plan.InPlace;
import io.steadyset.plan.Plan;
import io.steadyset.plan.Planner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operator's own plan for a resource that is not stored yet, made with reads and dry runs alone. */
public record Preview(Observer observer, Instant now, Normaliser normaliser, InPlaceDryRun dryRun) {

    /** Tries an in-place change on the pods, and says why a kind of change cannot be made so after all. */
    public interface InPlaceDryRun {
        Map<Cause, String> of(InPlace inPlace, LiveSet set, Snapshot snapshot);
    }

    public Preview(Observer observer, Instant now) {
        this(observer, now, new Normaliser(observer.api()), (inPlace, set, snapshot) -> Map.of());
    }

    public Plan ofSteadySet(Stored resource) {
        return ofSteadySet(resource, observer.set(resource), Map.of());
    }

    /** @param refusals why a kind of change cannot be made in place */
    public Plan ofSteadySet(Stored resource, @Nullable LiveSet set, Map<Cause, String> refusals) {
        return plan(resource, set, null, refusals, () -> Normaliser.statefulSetFields(resource));
    }

    public Plan ofChange(ChangeRequest change, LiveSet set) {
        return change.obstacle(set)
                .map(problem -> Plan.untouched(List.of(), List.of(problem)))
                .orElseGet(
                        () -> plan(change.asResource(), set, change, Map.of(), () -> change.appliedTo(set.setSpec())));
    }

    private Plan plan(
            Stored resource,
            @Nullable LiveSet set,
            @Nullable ChangeRequest change,
            Map<Cause, String> refusals,
            Supplier<ObjectNode> written) {
        try {
            SetSpec wanted = normaliser.normalise(resource, written.get(), set, null);
            Status status = StoredStatus.of(resource).read();
            SetSpec last =
                    set != null ? set.setSpec() : status.lastKnown != null ? SetSpec.last(status.lastKnown) : null;
            Snapshot snapshot = observer.observe(resource, set, last == null ? List.of(wanted) : List.of(last, wanted));
            // The operator forgets a failure as soon as the template changes.
            status.health.failed = null;
            Desired desired = new Desired(resource, wanted, status, change);
            Plan first = dryRunPlan(snapshot, desired, refusals);
            LiveSet restored = first.target();
            // It brings a missing set back as it was, and a preview must show what follows that too.
            return restored == null || snapshot.orphanedTemplate() == null || status.lastKnown == null
                    ? first
                    : dryRunPlan(snapshot.restoredAs(restored), desired, refusals)
                            .after(first);
        } catch (Refusal refusal) {
            return Plan.untouched(List.of(), List.of(refusal.problem()));
        }
    }

    private Plan dryRunPlan(Snapshot snapshot, Desired desired, Map<Cause, String> refusals) {
        Plan plan = assuming(refusals, snapshot, desired);
        InPlace inPlace = plan.pods().inPlace();
        LiveSet set = snapshot.set();
        Map<Cause, String> found = inPlace == null || set == null ? Map.of() : dryRun.of(inPlace, set, snapshot);
        return found.isEmpty() ? plan : assuming(found, snapshot, desired);
    }

    private Plan assuming(Map<Cause, String> refusals, Snapshot snapshot, Desired desired) {
        return Planner.plan(snapshot, desired, new Circumstances(now, Duration.ofDays(1), refusals, List.of()), true);
    }
}
