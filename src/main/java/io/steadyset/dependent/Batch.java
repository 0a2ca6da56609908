package io.steadyset.dependent;

import io.javaoperatorsdk.operator.AggregatedOperatorException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.steadyset.kube.Api;
import io.steadyset.model.Target;
import java.util.List;

/** The writes of one run of the workflow. They are made kind by kind, and the first that fails stops the rest. */
public record Batch(Api api, List<Target> targets) {
    static Batch in(Context<?> context) {
        return context.managedWorkflowAndDependentResourceContext().getMandatory(Batch.class, Batch.class);
    }

    public void runIn(Context<?> context) {
        var workflow = context.managedWorkflowAndDependentResourceContext();
        workflow.put(Batch.class, this);
        try {
            workflow.reconcileManagedWorkflow();
        } catch (AggregatedOperatorException e) {
            throw e.getAggregatedExceptions().values().iterator().next() instanceof RuntimeException cause ? cause : e;
        }
    }
}
