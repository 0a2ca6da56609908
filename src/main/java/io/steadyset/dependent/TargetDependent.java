package io.steadyset.dependent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.api.reconciler.dependent.ReconcileResult;
import io.steadyset.api.Handle;
import io.steadyset.kube.Api;
import io.steadyset.model.Kind;
import io.steadyset.model.Target;
import java.util.List;

/**
 * A dependent resource that brings the objects of one kind to their {@link Target}s. The SDK's own kind would create a
 * missing StatefulSet in the middle of a recreate, and delete claims that it was not shown.
 */
public abstract class TargetDependent<R> implements DependentResource<R, Handle> {
    abstract Kind kind();

    /** Whether the operator ever does this to an object of this kind. */
    boolean allows(Target target) {
        return true;
    }

    List<Target> desired(Batch batch) {
        return batch.targets().stream()
                .filter(target -> target.kind() == kind())
                .toList();
    }

    /** Sent even if it would change nothing that was read: its preconditions are what shows that the read still holds. */
    ObjectNode write(Api api, Target target) {
        if (!allows(target))
            throw new IllegalArgumentException(target.getClass().getSimpleName() + " " + kind().path(target.object()));
        return api.write(target);
    }

    void write(Batch batch) {
        desired(batch).forEach(target -> batch.answers().put(target, write(batch.api(), target)));
    }

    @Override
    public ReconcileResult<R> reconcile(Handle primary, Context<Handle> context) {
        write(Batch.in(context));
        return ReconcileResult.aggregatedResult(List.of());
    }
}
