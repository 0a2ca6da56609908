package io.steadyset.operation.recreation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Result;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.Planner;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@link Recreation} that is under way: what its phases read and record alike. */
record Recreate(View view, RecreationStatus state) {
    static final String REASON = "Recreating";
    static final String DELETED = "someone else deleted the StatefulSet";
    static final Progress UNDER_WAY = Progress.acted(REASON, "recreating the StatefulSet around its pods");

    /** A SteadySet's set comes back whoever deletes it. Any other is its owner's to delete. */
    static boolean isOwned(LiveSet set) {
        return !set.label(Keys.OWNER).isEmpty();
    }

    boolean isReplacement(LiveSet set) {
        return set.annotation(Keys.REPLACES).equals(state.uid());
    }

    LiveSet saved() {
        return new LiveSet(requireNonNull(state.saved()));
    }

    Snapshot pods(LiveSet set) {
        return view.cluster().pods(set, set, specs(set));
    }

    /** @param parent the set whose selector finds the revisions */
    Orphans orphans(@Nullable LiveSet set, LiveSet parent) {
        return new Orphans(
                view.cluster(),
                parent.namespace(),
                view.cluster().podsAndClaims(parent, set, specs(set)),
                parent.setSpec());
    }

    List<SetSpec> specs(@Nullable LiveSet set) {
        return Stream.concat(Stream.ofNullable(set).map(LiveSet::setSpec), Replacement.specs(set, state).stream())
                .toList();
    }

    Surroundings surroundings(LiveSet set) {
        return new Surroundings(view, set);
    }

    static Step store(RecreationStatus next) {
        return store(next, error -> Step.ABORT);
    }

    static Step store(RecreationStatus next, Function<ApiError, Step> failed) {
        return Step.begin().edit(status -> status.recreation = next).store(UNDER_WAY, failed);
    }

    Step enter(Phase phase) {
        return store(state.in(phase)).acted(UNDER_WAY);
    }

    Step supersede(@Nullable LiveSet set, String why) {
        LiveSet last = set != null || state.saved() == null ? set : saved();
        // With neither, the budgets are still found by the set's name.
        return surroundings(requireNonNullElse(last, new LiveSet(Planner.skeleton(view.resource()))))
                .release(state.precautions(), false)
                .warn("Superseded", "The recreate ended early: " + why)
                .then(end(Result.SUPERSEDED));
    }

    Step end(Result result) {
        return Step.begin()
                .edit(status -> status.recreation = null)
                .count(OperationKind.RECREATION, result, state.startedAt())
                .acted(REASON, "checking the new StatefulSet");
    }
}
