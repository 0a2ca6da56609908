package io.steadyset.set.recreation;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.dependent.Replacement;
import io.steadyset.dependent.StatefulSetDependent;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Observer;
import io.steadyset.step.Next;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Progress;
import io.steadyset.step.Result;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@link Recreation} in one state: what its phases read and record alike. */
public record RecreationRun(ManagedSet set, Step step, RecreationStatus state) {
    static final String DELETED = "someone else deleted the StatefulSet";
    static final Progress UNDER_WAY = Progress.acted(Activity.Recreating, "recreating the StatefulSet around its pods");

    LiveSet saved() {
        return state.savedSet(LiveSet::new);
    }

    /** The same recreate in another state, which is not stored. */
    RecreationRun in(RecreationStatus next) {
        return new RecreationRun(set, step, next);
    }

    RecreationRun store(RecreationStatus next) {
        set.status().recreation = next;
        step.store(UNDER_WAY);
        return in(next);
    }

    Next enter(Phase phase) {
        store(state.in(phase));
        return new Next.Acted(UNDER_WAY);
    }

    /** Gives the StatefulSet what this state asks for, and returns it as it then is. */
    LiveSet follow(@Nullable LiveSet live) {
        return requireNonNull(StatefulSetDependent.follow(subject(live), step));
    }

    /** What {@link #follow} would write. */
    List<Write> writes(@Nullable LiveSet live) {
        return StatefulSetDependent.INSTANCE.writes(subject(live));
    }

    private ManagedSet subject(@Nullable LiveSet live) {
        return set.toward(Goal.KEEP).withLive(live).whenIn(status -> status.recreation = state);
    }

    Snapshot pods(LiveSet live) {
        return new Observer(step.cluster()).pods(set.name(), live, specs(live));
    }

    /** @param parent the set whose selector finds the revisions */
    Orphans orphans(@Nullable LiveSet live, LiveSet parent) {
        Snapshot snapshot = new Observer(step.cluster()).podsAndClaims(set.name(), live, specs(live));
        return new Orphans(step.cluster(), parent.namespace(), snapshot, parent.setSpec());
    }

    List<SetSpec> specs(@Nullable LiveSet live) {
        return Stream.concat(Stream.ofNullable(live).map(LiveSet::setSpec), Replacement.specs(live, state).stream())
                .toList();
    }

    Surroundings surroundings(LiveSet live) {
        return new Surroundings(set, step, live);
    }

    Next supersede(@Nullable LiveSet live, String why) {
        // With neither a live nor a saved set, the budgets are still found by the set's name.
        LiveSet last = live != null
                ? live
                : state.saved() != null ? saved() : new LiveSet(set.name().skeleton());
        surroundings(last).release(state.precautions());
        step.announce(EventReason.Superseded, "The recreate ended early: " + why);
        end(Result.SUPERSEDED);
        return new Next.Acted(Recreation.SUPERSEDED);
    }

    void end(Result result) {
        set.status().recreation = null;
        step.count(new Tally.Ended(OperationKind.RECREATION, result, state.startedAt()));
    }

    static Next waiting(String message) {
        return Next.waiting(Activity.Recreating, message);
    }
}
