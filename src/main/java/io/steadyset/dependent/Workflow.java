package io.steadyset.dependent;

import io.steadyset.set.ManagedSet;
import java.util.List;
import java.util.function.Predicate;

/** Reconciles the dependents of a plan in their order. The operator has the SDK do that. */
public interface Workflow {
    /** Services exist before the set refers to them, and claims are patched before the set is recreated. */
    List<Dependent<ManagedSet, ?>> ORDER =
            List.of(ServicesDependent.INSTANCE, ClaimsDependent.INSTANCE, StatefulSetDependent.INSTANCE);

    /** For the plugin, which runs no controller. */
    Workflow WITHOUT_SDK = reconcile -> {
        for (Dependent<ManagedSet, ?> dependent : ORDER) {
            if (!reconcile.test(dependent)) return;
        }
    };

    /** @param reconcile returns whether the dependent is ready for the next one to follow */
    void run(Predicate<Dependent<ManagedSet, ?>> reconcile);
}
