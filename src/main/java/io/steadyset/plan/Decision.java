package io.steadyset.plan;

import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.PlanStatus;
import io.steadyset.model.Names;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and as much of it as may be carried out now.
 *
 * @param recorded what {@code status.plan} is to show
 * @param approvalRequest set while the two differ: what waits, why, and how to approve it
 */
public record Decision(
        Plan whole,
        Plan allowed,
        @Nullable PlanStatus recorded,
        @Nullable String approvalRequest) {

    public static Decision of(Snapshot snapshot, Desired desired, Circumstances circumstances) {
        Stored resource = desired.resource();
        Plan whole = Planner.plan(snapshot, desired, circumstances, true);
        PlanStatus recorded = PlanRecord.next(desired.status().plan, whole.changes(), resource);
        if (recorded == null || !whole.needsApproval() || PlanRecord.approved(recorded, resource))
            return new Decision(whole, whole, recorded, null);
        List<Change> gated = whole.changes().stream()
                .filter(change -> change.approval() != null)
                .toList();
        return new Decision(
                whole,
                Planner.plan(snapshot, desired, circumstances, false),
                recorded,
                Names.few(gated.stream().map(Change::field).distinct().toList()) + ": "
                        + gated.get(0).approval() + ". To go ahead: kubectl annotate " + desired.reference()
                        + " -n " + resource.namespace() + " --overwrite " + Keys.APPROVE + "=" + recorded.id());
    }
}
