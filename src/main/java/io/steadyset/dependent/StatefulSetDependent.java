package io.steadyset.dependent;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RolloutStatus;
import io.steadyset.api.SetStatus;
import io.steadyset.dependent.Desired.State;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Write;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.Planner;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.step.Step;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the StatefulSet should look like now. */
public enum StatefulSetDependent implements Dependent<ManagedSet, LiveSet> {
    INSTANCE;

    /** A committed operation overrides the goal. If there are two entries, they are written in order. */
    @Override
    public List<Desired<LiveSet>> desired(ManagedSet set) {
        SetStatus status = set.status();
        LiveSet live = set.live();
        if (status.recreation != null && status.recreation.committed()) return duringRecreate(set, status.recreation);
        if (live == null) return set.goal() == Goal.FOLLOW_PLAN ? present(set.target()) : untouched();
        if (status.rollout != null && status.rollout.committed()) return duringInPlaceUpdate(set, status.rollout);
        if (status.drain != null && status.drain.phase() == DrainStatus.Phase.Stopping)
            return present(withoutMember(live, Ordinals.of(status.drain.pod())));
        return switch (set.goal()) {
            case KEEP -> present(repaired(set));
            case FOLLOW_PLAN -> present(set.plan().has(Change.Method.TakeOver) ? takenOver(set) : updated(set));
            case DELETE -> List.of(Desired.absent(live));
            case HAND_BACK -> live.terminating() ? untouched() : present(PlainSet.handedBack(set));
            // The note of the user's strategy goes only once the set has that strategy back.
            case LEAVE, LEAVE_CHANGED ->
                present(
                        status.rollout != null
                                ? UpdateStrategy.users(live, status).on(live)
                                : PlainSet.left(set));
        };
    }

    private static List<Desired<LiveSet>> duringRecreate(ManagedSet set, RecreationStatus state) {
        LiveSet live = set.live();
        return switch (state.phase()) {
            case Preparing -> throw new IllegalArgumentException("Preparing is not committed");
            case Orphaning -> live != null && live.uid().equals(state.uid()) ? oldSet(live, state) : untouched();
            case Creating -> live == null ? present(Replacement.of(state.savedSet(LiveSet::new), state)) : untouched();
            case Adopting -> live != null && Replacement.is(live, state) ? newSet(set, live, state) : untouched();
        };
    }

    /** The old set is guarded and then absent. The guard stays until the status has saved the set's very last version. */
    private static List<Desired<LiveSet>> oldSet(LiveSet live, RecreationStatus state) {
        boolean saved = live.json().equals(state.saved());
        if (live.terminating())
            return present(saved && !live.awaitsCollector() ? live.withFinalizer(Keys.GUARD, false) : live);
        Desired<LiveSet> guarded = Desired.present(live.withFinalizer(Keys.GUARD, true));
        // A kubectl replace can drop the guard, and only a SteadySet's set could be made again without a saved copy.
        return live.hasSteadySet() || saved ? List.of(guarded, new Desired<>(State.ORPHANED, live)) : List.of(guarded);
    }

    /** The new set stays on OnDelete until it takes the pods for current. Then it becomes like the old set, one write at a time. */
    private static List<Desired<LiveSet>> newSet(ManagedSet set, LiveSet live, RecreationStatus state) {
        LiveSet old = state.savedSet(LiveSet::new);
        SetSpec wanted = Replacement.spec(old, state);
        if (Replacement.lostTemplate(live, state)) {
            LiveSet restored = live.copy();
            restored.editableSpec().set("template", wanted.template());
            return present(restored);
        }
        if (!set.snapshot().ownsAllPods()) return untouched();
        if (Replacement.lacksStrategy(live, state))
            return Replacement.takesPodsForCurrent(live, set.snapshot(), state)
                    ? present(UpdateStrategy.of(wanted).on(live))
                    : untouched();
        // Last, since any other write would add the operator to the field managers again.
        return List.of(new Desired<>(State.MARKED, Replacement.finished(live, old)));
    }

    /** The set gets the new template together with a strategy that rolls no pod, and later the user's strategy again. */
    private static List<Desired<LiveSet>> duringInPlaceUpdate(ManagedSet set, RolloutStatus rollout) {
        LiveSet live = set.present();
        UpdateStrategy users = UpdateStrategy.users(live, set.status());
        return switch (rollout.phase()) {
            // Only the reconcile that made the plan has the template.
            // A later one finds out whether that write has landed.
            case Holding ->
                set.goal() == Goal.FOLLOW_PLAN ? present(users.paused().on(updated(set))) : untouched();
            case Patching, Replacing -> untouched();
            // Before it has counted the patched pods, the controller would replace them from a stale cache.
            case Restoring ->
                UpdateStrategy.of(live).mayBeOverride()
                                && set.snapshot().revisionsAreCounted()
                                && !requireNonNull(rollout.inPlace()).staysHeld()
                        ? present(users.on(live))
                        : untouched();
        };
    }

    /** The plan's mutable fields. The immutable ones, and a template that depends on them, wait for the recreate. */
    private static LiveSet updated(ManagedSet set) {
        LiveSet live = set.present();
        SetSpec target = set.target().setSpec();
        ObjectNode spec = target.withImmutableOf(live.setSpec());
        // A whole spec's template goes ahead of a serviceName that cannot change, since the template may be a fix.
        boolean templateWaits = set.mandate().isWholeSpec()
                ? !live.setSpec().sameStructure(target)
                : live.setSpec().holdsTemplateFor(target);
        if (templateWaits) {
            spec.set("template", live.setSpec().template());
            // The operator's own partition would hold up the very recreate that brings the fix.
            boolean makesWay = live.setSpec().partition() > 0
                    && target.onDelete()
                    && !set.plan().pods().asksForPartition(target);
            if (set.status().rollout != null && !makesWay)
                UpdateStrategy.of(live).putOn(spec);
        }
        LiveSet updated = Planner.partly(live, set.target(), spec);
        if (!updated.equals(live)) PendingChange.carry(live, updated.json());
        return updated;
    }

    /** Ownership and safety for the claims come first, in a write that changes nothing for the pods. */
    private static LiveSet takenOver(ManagedSet set) {
        ObjectNode spec = Json.copy(set.present().spec());
        Json.put(spec, SetSpec.RETENTION, set.target().spec().path(SetSpec.RETENTION));
        return Planner.partly(set.present(), set.target(), spec);
    }

    /** A set can lose a member only at either end of its ordinals. */
    private static LiveSet withoutMember(LiveSet live, int ordinal) {
        SetSpec spec = live.setSpec();
        LiveSet smaller = live.copy();
        smaller.editableSpec().put("replicas", spec.replicas() - 1);
        if (ordinal < spec.lastOrdinal())
            smaller.editableSpec().withObject("/ordinals").put("start", spec.firstOrdinal() + 1);
        return smaller;
    }

    /** With no marks of a recreate that is over or has backed out; and after that, with the marks of its SteadySet. */
    private static LiveSet repaired(ManagedSet set) {
        LiveSet live = set.present();
        if (live.midRecreate() && (set.isOursToRepair() || set.status().recreation != null))
            return Replacement.unmarked(live);
        return set.mandate()
                .owner()
                .filter(owner -> !owner.isForeign(live))
                .flatMap(owner -> Optional.ofNullable(owner.status().origin)
                        .map(origin -> new LiveSet(owner.marked(live, origin))))
                .orElse(live);
    }

    @Override
    public boolean matches(LiveSet actual, Desired<LiveSet> desired) {
        return desired.exists() ? actual.sameAs(desired.object()) : actual.terminating();
    }

    /** Writes what does not match, and returns the set as it then is. */
    public static @Nullable LiveSet follow(ManagedSet set, Step step) {
        LiveSet live = set.live();
        for (Desired<LiveSet> desired : INSTANCE.desired(set)) {
            Optional<Write> write = INSTANCE.write(set.withLive(live), desired);
            if (write.isPresent()) live = new LiveSet(step.write(write.get()));
        }
        return live;
    }

    /** For a goal and a phase in which exactly one state is desired. */
    public static LiveSet desiredSet(ManagedSet set) {
        return INSTANCE.desired(set).get(0).object();
    }

    public static boolean isAsDesired(ManagedSet set) {
        return INSTANCE.writes(set).isEmpty();
    }

    @Override
    public Kind kind(ManagedSet set) {
        return Kind.STATEFUL_SET;
    }

    @Override
    public Optional<LiveSet> actual(ManagedSet set, String name) {
        return Optional.ofNullable(set.live());
    }

    @Override
    public boolean patches(LiveSet actual, LiveSet desired) {
        return actual.spec().equals(desired.spec()) && actual.owners().equals(desired.owners());
    }

    private static List<Desired<LiveSet>> present(LiveSet set) {
        return List.of(Desired.present(set));
    }

    private static List<Desired<LiveSet>> untouched() {
        return List.of();
    }
}
