package io.steadyset.set.plan;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Change;
import io.steadyset.api.PlanStatus;
import io.steadyset.model.Resource;
import io.steadyset.model.Snapshot;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and as much of it as may be carried out now.
 *
 * @param recorded what {@code status.plan} is to show
 * @param approvalRequest set while the two plans differ: what waits, why, and how to approve it
 * @param resizeDeadline how long a storage driver may take before the user is told
 */
public record Decision(
        Plan whole,
        Plan allowed,
        @Nullable PlanStatus recorded,
        @Nullable String approvalRequest,
        Duration resizeDeadline) {
    /** @param resource the one on which the user approves */
    public static Decision of(Snapshot snapshot, Wanted wanted, Circumstances circumstances, Resource resource) {
        Mandate mandate = wanted.mandate();
        Decision all = approved(snapshot, wanted, circumstances);
        PlanStatus recorded = PlanRecord.next(wanted.status().plan, all.whole.changes(), resource);
        if (recorded == null || !all.whole.needsApproval() || PlanRecord.approved(recorded, resource))
            return new Decision(all.whole, all.whole, recorded, null, all.resizeDeadline);
        List<Change> gated = all.whole.changes().stream()
                .filter(change -> change.approval() != null)
                .toList();
        return new Decision(
                all.whole,
                mandate.plan(snapshot, wanted.spec(), circumstances, false),
                recorded,
                PlanRecord.approvalRequest(
                        gated.stream().map(Change::field).distinct().toList(),
                        requireNonNull(gated.get(0).approval()),
                        resource,
                        recorded),
                all.resizeDeadline);
    }

    /** As if the user had approved all of the plan. Nothing is recorded. */
    public static Decision approved(Snapshot snapshot, Wanted wanted, Circumstances circumstances) {
        Plan whole = wanted.mandate().plan(snapshot, wanted.spec(), circumstances, true);
        return new Decision(whole, whole, null, null, circumstances.resizeDeadline());
    }

    /** The status goes on showing all that is asked for, under the id that may have been approved. */
    public Decision allowing(Plan less) {
        return new Decision(whole, less, recorded, approvalRequest, resizeDeadline);
    }
}
