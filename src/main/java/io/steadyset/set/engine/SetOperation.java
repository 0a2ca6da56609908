package io.steadyset.set.engine;

import io.steadyset.set.ManagedSet;
import io.steadyset.set.drain.ScaleDown;
import io.steadyset.set.expansion.Expansion;
import io.steadyset.set.recreation.Leftovers;
import io.steadyset.set.recreation.Preparation;
import io.steadyset.set.recreation.Recreation;
import io.steadyset.set.rollout.InPlaceUpdate;
import io.steadyset.set.rollout.PodReplacement;
import io.steadyset.set.selector.SelectorChange;
import io.steadyset.set.selector.TemporaryLabel;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Operation;
import io.steadyset.step.Step;

/** The operations that every kind of {@link ManagedSet} has. The {@link Engine} says in which order they run. */
@SuppressWarnings("ImmutableEnumChecker") // An operation has no fields.
public enum SetOperation implements Operation<ManagedSet> {
    TEMPORARY_LABEL(TemporaryLabel::run),
    RECREATE(Recreation::run),
    UPDATE_IN_PLACE(InPlaceUpdate::run),
    LEFTOVERS(Leftovers::run),
    NOTE_INTENT(Intent::run),
    YIELD_TO_MIGRATION(Yielding::run),
    SERVICES(Convergence::services),
    EXPAND(Expansion::run, Lock.EVERYTHING),
    CREATE(Convergence::create),
    CHANGE_SELECTOR(SelectorChange::run, Lock.SELECTOR_CHANGE),
    START_RECREATE(Preparation::run, Lock.RECREATE),
    UPDATE(Convergence::update),
    SCALE_DOWN(ScaleDown::run),
    REPLACE_PODS(PodReplacement::run);

    private final Operation<ManagedSet> operation;
    private final Lock lockedBy;

    SetOperation(Operation<ManagedSet> operation) {
        this(operation, operation.lockedBy());
    }

    SetOperation(Operation<ManagedSet> operation, Lock lockedBy) {
        this.operation = operation;
        this.lockedBy = lockedBy;
    }

    @Override
    public Next run(ManagedSet set, Step step) {
        return operation.run(set, step);
    }

    @Override
    public Lock lockedBy() {
        return lockedBy;
    }
}
