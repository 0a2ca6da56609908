package io.steadyset.dependent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javaoperatorsdk.operator.AggregatedOperatorException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.steadyset.kube.Api;
import io.steadyset.model.Target;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The writes of one run of the workflow. They are made kind by kind, and the first that fails stops the rest. */
public record Batch(Api api, List<Target> targets, Map<Target, ObjectNode> answers) {
    public Batch(Api api, List<Target> targets) {
        this(api, targets, new ConcurrentHashMap<>());
    }

    static Batch in(Context<?> context) {
        return context.managedWorkflowAndDependentResourceContext().getMandatory(Batch.class, Batch.class);
    }

    public void runIn(Context<?> context) {
        Dependents.writeOtherKinds(this);
        var workflow = context.managedWorkflowAndDependentResourceContext();
        workflow.put(Batch.class, this);
        try {
            workflow.reconcileManagedWorkflow();
        } catch (AggregatedOperatorException e) {
            throw e.getAggregatedExceptions().values().iterator().next() instanceof RuntimeException cause ? cause : e;
        }
    }
}
