package io.steadyset.dependent;

import io.javaoperatorsdk.operator.AggregatedOperatorException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.steadyset.kube.Api;
import io.steadyset.model.LiveSet;
import io.steadyset.plan.ClaimPlan;
import io.steadyset.plan.ServiceWrite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The writes that a reconcile hands to the dependent resources. */
public record Work(
        Api api,
        List<ServiceWrite> services,
        List<ClaimPlan> claims,
        @Nullable LiveSet set) {

    static Work in(Context<?> context) {
        return context.managedWorkflowAndDependentResourceContext().getMandatory(Work.class, Work.class);
    }

    public void runIn(Context<?> context) {
        var workflow = context.managedWorkflowAndDependentResourceContext();
        workflow.put(Work.class, this);
        try {
            workflow.reconcileManagedWorkflow();
        } catch (AggregatedOperatorException e) {
            throw e.getAggregatedExceptions().values().iterator().next() instanceof RuntimeException cause ? cause : e;
        }
    }
}
