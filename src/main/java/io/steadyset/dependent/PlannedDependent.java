package io.steadyset.dependent;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.api.reconciler.dependent.ReconcileResult;
import io.steadyset.api.Handle;
import java.util.List;

/**
 * A dependent resource that makes the writes it is handed and no others. The SDK's own kind would
 * create a missing StatefulSet in the middle of a recreate, and delete claims that it was not shown.
 */
public abstract class PlannedDependent<R> implements DependentResource<R, Handle> {

    public abstract void write(Work work);

    @Override
    public ReconcileResult<R> reconcile(Handle primary, Context<Handle> context) {
        write(Work.in(context));
        return ReconcileResult.aggregatedResult(List.of());
    }
}
