package io.steadyset.set;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Options;
import io.steadyset.api.SetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.set.plan.Decision;
import io.steadyset.set.plan.Owner;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.ResourceMandate;
import io.steadyset.step.Progress;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A StatefulSet as the engine sees it, whichever kind of resource asks for the work.
 *
 * @param status the mandate's, which operations edit; or a copy from {@link #whenIn}
 * @param live null while the set is absent
 * @param observed null until the reconcile has read the pods and claims
 * @param decision set for {@link Goal#FOLLOW_PLAN}
 * @param recreateAwaits why the set may not be recreated yet, if so
 */
public record ManagedSet(
        ResourceMandate mandate,
        SetStatus status,
        @Nullable LiveSet live,
        @Nullable Snapshot observed,
        Goal goal,
        @Nullable Decision decision,
        @Nullable Progress recreateAwaits) {
    public static ManagedSet of(ResourceMandate mandate, @Nullable LiveSet live) {
        return new ManagedSet(mandate, mandate.status(), live, null, Goal.KEEP, null, null);
    }

    public SetName name() {
        return mandate.set();
    }

    public Resource resource() {
        return mandate.resource();
    }

    public Options options() {
        return mandate.options();
    }

    /** For an operation that only a SteadySet has. */
    public Owner owner() {
        return mandate.owner().orElseThrow();
    }

    /** Whether the set exists and is this SteadySet's, or for any other mandate, exists and has no SteadySet. */
    public boolean isOursToRepair() {
        return live != null && mandate.owner().map(owner -> owner.owns(live)).orElse(!live.hasSteadySet());
    }

    /** For an operation that runs only where the set exists. */
    public LiveSet present() {
        return requireNonNull(live);
    }

    public Snapshot snapshot() {
        return requireNonNull(observed);
    }

    public Decision decided() {
        return requireNonNull(decision);
    }

    /** As much of the plan as may be carried out now. */
    public Plan plan() {
        return decided().allowed();
    }

    /** The set once that much is carried out. */
    public LiveSet target() {
        return requireNonNull(plan().target());
    }

    /** Whether the plan changes an immutable field. */
    public boolean recreates() {
        return live != null && plan().recreates(live);
    }

    public ManagedSet withLive(@Nullable LiveSet other) {
        return new ManagedSet(mandate, status, other, observed, goal, decision, recreateAwaits);
    }

    public ManagedSet observing(@Nullable Snapshot snapshot) {
        return new ManagedSet(mandate, status, live, snapshot, goal, decision, recreateAwaits);
    }

    /** For any goal that needs no plan. */
    public ManagedSet toward(Goal other) {
        return new ManagedSet(mandate, status, live, observed, other, null, null);
    }

    public ManagedSet following(Decision made) {
        return new ManagedSet(mandate, status, live, observed, Goal.FOLLOW_PLAN, made, recreateAwaits);
    }

    public ManagedSet following(Plan less) {
        return following(decided().allowing(less));
    }

    public ManagedSet recreatedAfter(@Nullable Progress wait) {
        return new ManagedSet(mandate, status, live, observed, goal, decision, wait);
    }

    /**
     * The set as it would be in another phase, with the real status left as it is. An operation uses this to dry-run what the
     * dependents will write in that phase, and for a phase that must not be stored unless its write has landed.
     */
    public ManagedSet whenIn(Consumer<SetStatus> phase) {
        SetStatus other = status.copy();
        phase.accept(other);
        return new ManagedSet(mandate, other, live, observed, goal, decision, recreateAwaits);
    }
}
