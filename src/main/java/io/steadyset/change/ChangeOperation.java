package io.steadyset.change;

import io.steadyset.set.ManagedSet;
import io.steadyset.set.engine.SetOperation;
import io.steadyset.set.recreation.Curtailment;
import io.steadyset.step.Next;
import io.steadyset.step.Operation;
import io.steadyset.step.Step;
import java.util.List;

/** The operations that only a StatefulSetChange has, and the order in which they run. */
@SuppressWarnings("ImmutableEnumChecker") // An operation has no fields.
public enum ChangeOperation implements Operation<ManagedSet> {
    CURTAIL_RECREATE(Curtailment::run),
    INHERIT_STRATEGY(StrategyNote::inherit),
    NOTE_STRATEGY(StrategyNote::write),
    LEAVE_SET(Departure::run);

    public static final List<Operation<ManagedSet>> PREPARING = List.of(INHERIT_STRATEGY, SetOperation.LEFTOVERS);

    /** These run before the dependents follow the plan. */
    public static final List<Operation<ManagedSet>> FOLLOWING =
            List.of(NOTE_STRATEGY, SetOperation.NOTE_INTENT, SetOperation.YIELD_TO_MIGRATION);

    private final Operation<ManagedSet> operation;

    ChangeOperation(Operation<ManagedSet> operation) {
        this.operation = operation;
    }

    @Override
    public Next run(ManagedSet set, Step step) {
        return operation.run(set, step);
    }
}
