package io.steadyset.operation.recreation;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Precautions;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks after the objects around a set while it is absent. None of this is worth holding a recreate up for, so a write
 * that is refused is only reported.
 */
record Surroundings(View view, LiveSet set) {
    /** How long a budget may take to count the new set. Another set that it covers may have shrunk meanwhile. */
    private static final Duration RECOUNT = Duration.ofSeconds(30);

    private static final Progress COUNTING = new Progress(
            Recreate.REASON,
            "waiting for the PodDisruptionBudgets to count the new StatefulSet",
            Duration.ofMillis(250));

    /** Null if none are needed. */
    @Nullable
    Precautions survey(Snapshot snapshot) {
        Precautions found = new Precautions(
                new OwnedObjects(view.cluster(), set).find(snapshot),
                budgets().find(snapshot),
                PruneGuard.isNeeded(snapshot),
                null);
        return found.equals(new Precautions(List.of(), Map.of(), false, null)) ? null : found;
    }

    Step protect(@Nullable Precautions precautions) {
        if (precautions == null) return Step.IDLE;
        return Step.later(() -> Step.begin()
                        .write(budgets().close(precautions.budgets().keySet()))
                        .write(precautions.prunable() ? pruneGuard().raise() : List.of()))
                .ifFailed(
                        ApiError::refused,
                        error -> Step.begin()
                                .warn(
                                        "PrecautionRefused",
                                        "The recreate goes on, though this write was refused: " + error.brief()));
    }

    /** Idle once each budget expects as many pods as it did, or has had its time. */
    Step awaitBudgets(RecreationStatus state) {
        Precautions precautions = state.precautions();
        if (precautions == null) return Step.IDLE;
        String since = requireNonNullElse(precautions.recountedAt(), view.now().toString());
        if (!view.now().isBefore(Instant.parse(since).plus(RECOUNT))) return Step.IDLE;
        List<Target> recount = budgets().recount(precautions.budgets());
        if (recount.isEmpty()) return Step.IDLE;
        return Step.begin()
                .edit(status -> status.recreation = state.taking(precautions.recounted(since)))
                .write(recount)
                .ifFailed(ApiError::refused, error -> Step.IDLE)
                .waiting(COUNTING, Lock.EVERYTHING);
    }

    /** Undoes {@link #protect}, and gives the set back what the old one owned, if it is a new one. */
    Step release(@Nullable Precautions precautions, boolean adopts) {
        if (precautions == null) return Step.IDLE;
        return Step.later(() ->
                        adopts ? new OwnedObjects(view.cluster(), set).adopt(precautions.dependents()) : Step.IDLE)
                .then(precautions.budgets().isEmpty() ? Step.IDLE : remove(budgets()::open))
                .then(precautions.prunable() ? remove(pruneGuard()::lower) : Step.IDLE);
    }

    /** Removes what {@link #release} could not, and what a backup has brought back. */
    Step sweep() {
        return Step.later(() -> Step.begin().write(budgets().open()))
                .then(Step.later(() -> Step.begin().write(pruneGuard().lower())))
                .edit(status -> status.leftovers = null)
                .ifFailed(ApiError::refused, error -> left(error).blocked(Lock.NOTHING));
    }

    private static Step remove(Supplier<List<Target>> writes) {
        return Step.later(() -> Step.begin().write(writes.get())).ifFailed(ApiError::refused, Surroundings::left);
    }

    private static Step left(ApiError error) {
        return Step.begin()
                .edit(status -> status.leftovers = true)
                .report(Problem.of(
                        Reason.RequestRefused,
                        "spec",
                        "what a recreate put on other objects cannot be removed: " + error.brief(),
                        "Remove the cause; the operator keeps trying."));
    }

    private SharedBudgets budgets() {
        return new SharedBudgets(view.cluster(), view.reference(), set);
    }

    private PruneGuard pruneGuard() {
        return new PruneGuard(view.cluster(), set);
    }
}
