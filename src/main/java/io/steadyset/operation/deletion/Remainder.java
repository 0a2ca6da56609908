package io.steadyset.operation.deletion;

import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.ClusterIp;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.ServicePlanner;

/** The last of a deletion: the Services go the way of the set, and the orphan marker goes. */
public final class Remainder implements Operation {
    @Override
    public Step next(View view) {
        Stored resource = view.resource();
        return Step.begin()
                .write(view.snapshot().services().stream()
                        .filter(service -> Ownership.owns(resource, service) && !service.terminating())
                        .map(service -> view.goal() instanceof Goal.Delete && !ServicePlanner.appliedOver(service)
                                ? Target.absent(Kind.SERVICE, service)
                                : Target.replaced(
                                        Kind.SERVICE, Ownership.released(ClusterIp.restored(service), resource)))
                        .toList())
                .then(OrphanMarker.remove(view, resource.uid()));
    }
}
