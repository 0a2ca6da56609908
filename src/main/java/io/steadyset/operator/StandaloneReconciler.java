package io.steadyset.operator;

import io.steadyset.kube.HookCaller;
import io.steadyset.kube.LiveCluster;
import io.steadyset.model.Resource;
import io.steadyset.operator.metrics.OperatorMetrics;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Takes the operator's own last steps for a resource that is being deleted, from wherever this runs. That is safe together with a live operator. */
@Singleton
public final class StandaloneReconciler {
    private final OperatorMetrics metrics;
    private final HookCaller caller;
    private final Clock clock;

    StandaloneReconciler(OperatorMetrics metrics, HookCaller caller, Clock clock) {
        this.metrics = metrics;
        this.caller = caller;
        this.clock = clock;
    }

    /** One reconcile. Settled once the resource's finalizer is gone. */
    public Progress step(LiveCluster cluster, Resource resource, Reconciliation reconciliation) {
        return new Attempt(
                        resource,
                        reconciliation,
                        cluster,
                        clock,
                        metrics.of(resource.kind(), resource.namespace(), resource.name()),
                        new Memory(caller, clock, () -> {}))
                .finish();
    }
}
