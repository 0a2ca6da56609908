package io.steadyset.operation.recreation;

import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus.Precautions;
import io.steadyset.kube.Observer;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.operation.Journal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Looks after the objects around a set while it is absent. None of this is worth holding a recreate up for, so a write
 * that is refused is only reported.
 */
public record Surroundings(Observer observer, Journal journal, LiveSet set) {
    /** How long a budget may take to count the new set. Another set that it covers may have shrunk meanwhile. */
    private static final Duration RECOUNT = Duration.ofSeconds(10);

    /** Null if none are needed. */
    @Nullable
    Precautions survey(Snapshot snapshot) {
        Precautions found = new Precautions(
                new OwnedObjects(observer.api(), set).find(snapshot),
                budgets().find(snapshot),
                PruneGuard.isNeeded(snapshot));
        return found.equals(new Precautions(List.of(), Map.of(), false)) ? null : found;
    }

    void protect(@Nullable Precautions precautions) {
        if (precautions == null) return;
        attempt(() -> budgets().close(precautions.budgets().keySet()));
        if (precautions.prunable()) attempt(new PruneGuard(observer, set)::raise);
    }

    boolean awaitsBudgets(@Nullable Precautions precautions) {
        if (precautions == null || !journal.now().isBefore(set.created().plus(RECOUNT))) return false;
        try {
            return !budgets().recounted(precautions.budgets());
        } catch (ApiError e) {
            if (!e.refused()) throw e;
            return true;
        }
    }

    /** Undoes {@link #protect}, and gives the set back what the old one owned, if it is a new one. */
    void release(@Nullable Precautions precautions, boolean adopts) {
        if (precautions == null) return;
        List<String> ownerless =
                adopts ? new OwnedObjects(observer.api(), set).adopt(precautions.dependents()) : List.of();
        if (!ownerless.isEmpty())
            journal.warn(
                    "OwnerLost",
                    Names.few(ownerless)
                            + " could not be given the new StatefulSet as their owner, and will outlive it.");
        if (!precautions.budgets().isEmpty()) remove(budgets()::open);
        if (precautions.prunable()) remove(new PruneGuard(observer, set)::lower);
    }

    /** Removes what {@link #release} could not, and what a backup has brought back. */
    public void sweep() {
        if (journal.status().leftovers == null) return;
        journal.status().leftovers = null;
        remove(budgets()::open);
        remove(new PruneGuard(observer, set)::lower);
    }

    private void remove(Runnable writes) {
        Boolean before = journal.status().leftovers;
        journal.status().leftovers = true;
        try {
            writes.run();
            journal.status().leftovers = before;
        } catch (ApiError e) {
            if (!e.refused()) throw e;
            journal.report(Problem.of(
                    Reason.RequestRefused,
                    "spec",
                    "what a recreate put on other objects cannot be removed: " + e.brief(),
                    "Remove the cause; the operator keeps trying."));
        }
    }

    private SharedBudgets budgets() {
        return new SharedBudgets(observer.api(), journal.reference(), set);
    }

    private void attempt(Runnable writes) {
        try {
            writes.run();
        } catch (ApiError e) {
            if (!e.refused()) throw e;
            journal.warn("PrecautionRefused", "The recreate goes on, though this write was refused: " + e.brief());
        }
    }
}
