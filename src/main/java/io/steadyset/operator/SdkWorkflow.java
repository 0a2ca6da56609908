package io.steadyset.operator;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.api.reconciler.dependent.ReconcileResult;
import io.javaoperatorsdk.operator.processing.dependent.workflow.WorkflowBuilder;
import io.steadyset.dependent.Dependent;
import io.steadyset.dependent.Workflow;
import io.steadyset.model.Stored;
import io.steadyset.set.ManagedSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Has the SDK's workflow reconcile the dependents in {@link Workflow#ORDER}, each once the one before it is ready. */
final class SdkWorkflow<P extends Handle> {
    private final io.javaoperatorsdk.operator.processing.dependent.workflow.Workflow<P> workflow;

    SdkWorkflow() {
        WorkflowBuilder<P> builder = new WorkflowBuilder<>();
        Node<P> previous = null;
        for (Dependent<ManagedSet, ?> dependent : Workflow.ORDER) {
            Node<P> node = new Node<>(dependent);
            var configured = builder.addDependentResourceAndConfigure(node)
                    .withReadyPostcondition((any, primary, context) -> Pass.in(context).ready);
            if (previous != null) configured.dependsOn(previous);
            previous = node;
        }
        workflow = builder.build();
    }

    /** For one reconcile. */
    Workflow in(Context<P> context) {
        return reconcile -> {
            Pass pass = new Pass(reconcile);
            context.managedWorkflowAndDependentResourceContext().put(Pass.class, pass);
            workflow.reconcile(context.getPrimaryResource(), context).throwAggregateExceptionIfErrorsPresent();
            if (pass.failure != null) throw pass.failure;
        };
    }

    private static final class Pass {
        final Predicate<Dependent<ManagedSet, ?>> reconcile;
        volatile boolean ready;

        /** Kept from the SDK, which would log it and wrap it. */
        volatile @Nullable RuntimeException failure;

        Pass(Predicate<Dependent<ManagedSet, ?>> reconcile) {
            this.reconcile = reconcile;
        }

        static Pass in(Context<?> context) {
            return context.managedWorkflowAndDependentResourceContext().getMandatory(Pass.class, Pass.class);
        }
    }

    private record Node<P extends Handle>(Dependent<ManagedSet, ?> dependent) implements DependentResource<Stored, P> {
        @Override
        public ReconcileResult<Stored> reconcile(P primary, Context<P> context) {
            Pass pass = Pass.in(context);
            pass.ready = false;
            try {
                pass.ready = pass.reconcile.test(dependent);
            } catch (RuntimeException e) {
                pass.failure = e;
            }
            return ReconcileResult.aggregatedResult(List.of());
        }

        @Override
        public String name() {
            return dependent.getClass().getSimpleName();
        }

        @Override
        public Class<Stored> resourceType() {
            return Stored.class;
        }
    }
}
