package io.steadyset.set.recreation;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Precautions;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks after the objects around a set while the set is absent. None of this is worth holding a recreate up for, so a write
 * that is refused is only reported.
 */
record Surroundings(ManagedSet set, Step step, LiveSet live) {
    /** How long a budget may take to count the new set. Another set that the budget covers may have shrunk meanwhile. */
    private static final Duration RECOUNT = Duration.ofSeconds(30);

    /** Null if no precautions are needed. */
    @Nullable
    Precautions survey(Snapshot snapshot) {
        List<Stored> allBudgets = step.cluster().listIfAllowed(Kind.BUDGET, live.namespace());
        Precautions found = new Precautions(
                owned().find(snapshot, allBudgets),
                budgets().find(snapshot, allBudgets),
                PruneGuard.isNeeded(snapshot),
                null);
        owned().warnOfUnseen(step, found.dependents());
        return found.equals(new Precautions(List.of(), Map.of(), false, null)) ? null : found;
    }

    void protect(@Nullable Precautions precautions) {
        if (precautions == null) return;
        Consumer<ApiError> warn = error -> step.announce(
                EventReason.PrecautionRefused, "The recreate goes on, though this write was refused: " + error.brief());
        refusalOf(() -> budgets().block(precautions.budgets().keySet())).ifPresent(warn);
        if (precautions.prunable()) refusalOf(pruneGuard()::raise).ifPresent(warn);
    }

    /** Idle once each budget expects as many pods as it did, or has had its time. */
    Next awaitBudgets(RecreationStatus state) {
        Precautions precautions = state.precautions();
        if (precautions == null) return Next.IDLE;
        String since = requireNonNullElse(precautions.recountedAt(), step.now().toString());
        if (!step.now().isBefore(Instant.parse(since).plus(RECOUNT))) return Next.IDLE;
        List<Write> recount = budgets().recount(precautions.budgets());
        if (recount.isEmpty()) return Next.IDLE;
        set.status().recreation = state.taking(precautions.recounted(since));
        var ignored = refusalOf(() -> recount);
        return Next.polling(
                Activity.Recreating, "waiting for the PodDisruptionBudgets to count the new StatefulSet", 250);
    }

    /** Gives the new set what the old set owned. */
    void adopt(@Nullable Precautions precautions) {
        if (precautions != null) owned().adopt(step, precautions.dependents());
    }

    /** Undoes {@link #protect}. */
    void release(@Nullable Precautions precautions) {
        if (precautions == null) return;
        if (!precautions.budgets().isEmpty()) refusalOf(budgets()::unblock).ifPresent(this::noteLeftovers);
        if (precautions.prunable()) refusalOf(pruneGuard()::lower).ifPresent(this::noteLeftovers);
    }

    /** Removes what {@link #release} could not, and what a backup has brought back. */
    Next sweep() {
        Optional<ApiError> refusal = refusalOf(budgets()::unblock).or(() -> refusalOf(pruneGuard()::lower));
        set.status().leftovers = null;
        refusal.ifPresent(this::noteLeftovers);
        return refusal.isPresent() ? new Next.Blocked(Lock.NOTHING) : Next.IDLE;
    }

    /** Makes the writes, up to the first that is refused. */
    private Optional<ApiError> refusalOf(Supplier<List<Write>> writes) {
        try {
            step.write(writes.get());
            return Optional.empty();
        } catch (ApiError e) {
            if (!e.refused()) throw e;
            return Optional.of(e);
        }
    }

    private void noteLeftovers(ApiError error) {
        set.status().leftovers = true;
        step.report(Problem.of(
                Reason.RequestRefused,
                "spec",
                "what a recreate put on other objects cannot be removed: " + error.brief(),
                "Remove the cause; the operator keeps trying."));
    }

    private OwnedObjects owned() {
        return new OwnedObjects(step.cluster(), live);
    }

    private SharedBudgets budgets() {
        return new SharedBudgets(step.cluster(), set.resource().reference(), live);
    }

    private PruneGuard pruneGuard() {
        return new PruneGuard(step.cluster(), live);
    }
}
