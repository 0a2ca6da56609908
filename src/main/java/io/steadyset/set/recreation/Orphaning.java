package io.steadyset.set.recreation;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.set.Observer;
import io.steadyset.step.Next;
import io.steadyset.step.StatusNotStored;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The phase of a {@link Recreation} in which the old set goes. Until its delete has landed, there is a way back.
 *
 * <p>With the operator and its webhook down in this phase, an owner's delete of a plain set is undone in three cases:
 * it comes after the operator's delete, it orphans the pods, or the set is so young that the garbage collector may
 * have missed its references.
 */
public record Orphaning(RecreationRun recreate) {
    private static final String COLLECTING = "waiting for the garbage collector to orphan the pods";
    private static final Duration KNOWN_TO_COLLECTOR = Duration.ofSeconds(15);
    private static final Duration TERMINATION_DEADLINE = Duration.ofSeconds(45);

    Next advance(@Nullable LiveSet live) {
        RecreationStatus state = recreate.state();
        if (live == null || !live.uid().equals(state.uid())) return gone(live);
        if (!live.terminating()) return delete(live, recreate.pods(live));
        if (isDeletedByAnother(live)) {
            liftGuard(live);
            return recreate.supersede(live, RecreationRun.DELETED);
        }
        if (live.awaitsCollector()) return awaitFinalizers(live, COLLECTING);

        recreate.step().write(recreate.orphans(live, live).withoutReferencesTo(state.uid()));
        RecreationRun saved = live.json().equals(state.saved()) ? recreate : recreate.store(state.saving(live.json()));
        if (!live.finalizers().contains(Keys.GUARD))
            return awaitFinalizers(
                    live,
                    "the old StatefulSet is still held by the finalizers " + String.join(", ", live.finalizers()));
        saved.follow(live);
        if (live.finalizers().size() > 1) return Next.acted(Activity.Recreating, "letting the old StatefulSet go");
        // The set went with its last finalizer. After a crash here, the next process finds it gone.
        return new Creating(saved.in(saved.state().in(Phase.Creating))).advance(null);
    }

    private Next gone(@Nullable LiveSet namesake) {
        RecreationStatus state = recreate.state();
        if (state.saved() == null) return recreate.supersede(namesake, RecreationRun.DELETED);
        // Someone else may have lifted the guard before the references were stripped.
        Orphans orphans = recreate.orphans(null, recreate.saved());
        // The saved set is not terminating, and its pods are gone.
        // So the set's owner has deleted it, and not the operator.
        if (!recreate.saved().terminating()
                && orphans.snapshot().standingPods().findAny().isEmpty()
                && !state.pods().isEmpty()) return recreate.supersede(namesake, RecreationRun.DELETED);
        recreate.step().write(orphans.withoutReferencesTo(state.uid()));
        return recreate.enter(Phase.Creating);
    }

    Next delete(LiveSet live, Snapshot snapshot) {
        RecreationStatus state = recreate.state();
        if (Hold.on(live, snapshot).isPresent()
                || !Json.digest(live.setSpec().template()).equals(state.template())) {
            backOut(live);
            return new Next.Acted(RecreationRun.UNDER_WAY);
        }
        try {
            recreate.surroundings(live).protect(state.precautions());
            // This guards the set. It also deletes a SteadySet's set, which can be made again from the SteadySet.
            LiveSet guarded = recreate.follow(live);
            if (!live.hasSteadySet()) {
                // A plain set is deleted only once it is saved, since a kubectl replace could drop the guard.
                LiveSet deleted = guarded.terminating()
                        ? guarded
                        : recreate.store(state.saving(guarded.json())).follow(guarded);
                // A saved set that is terminating shows that the delete was the operator's.
                recreate.store(state.saving(deleted.json()));
            }
        } catch (ApiError e) {
            return refused(live, e);
        } catch (StatusNotStored e) {
            return refused(live, e.error());
        }
        // The stored message is used again, to save a write of the status.
        return RecreationRun.waiting(RecreationRun.UNDER_WAY.message());
    }

    /** A policy has changed since the dry run. The recreate backs out, so that other edits need not wait for it. */
    private Next refused(LiveSet live, ApiError error) {
        LiveSet now = error.refused() ? new Observer(recreate.step().cluster()).set(SetName.of(live)) : null;
        if (now == null || now.terminating()) throw error;
        backOut(now);
        recreate.step().report(error.problem("spec"));
        return RecreationRun.waiting("waiting to recreate the StatefulSet");
    }

    /** Goes back to Preparing. That is stored last, since no later reconcile would undo the precautions. */
    void backOut(LiveSet live) {
        RecreationStatus state = recreate.state();
        liftGuard(live);
        recreate.surroundings(live).release(state.precautions());
        recreate.store(state.saving(null).taking(null).in(Phase.Preparing));
    }

    /** In a phase that is not committed, the set is desired without the marks of a recreate. */
    private void liftGuard(LiveSet live) {
        if (live.finalizers().contains(Keys.GUARD))
            recreate.in(recreate.state().in(Phase.Preparing)).follow(live);
    }

    /**
     * Whether a plain set's owner has deleted it, so that it must stay deleted. A delete that orphans the pods cannot be told
     * from ours, and so is undone.
     */
    private boolean isDeletedByAnother(LiveSet live) {
        if (live.hasSteadySet()
                || (recreate.state().saved() != null && recreate.saved().terminating())) return false;
        if (live.finalizers().contains("orphan")) return !live.finalizers().contains(Keys.GUARD);
        if (live.finalizers().contains("foregroundDeletion")
                || !live.finalizers().contains(Keys.GUARD)) return true;
        // After our own delete, the references stay only if the set
        // is so young that the garbage collector missed them all.
        return live.deleted().isAfter(live.created().plus(KNOWN_TO_COLLECTOR))
                && recreate.orphans(live, live).allReferTo(live.uid());
    }

    private Next awaitFinalizers(LiveSet live, String message) {
        if (recreate.step().now().isAfter(live.deleted().plus(TERMINATION_DEADLINE)))
            recreate.step()
                    .report(Problem.of(
                            Reason.HeldByFinalizer,
                            "metadata.finalizers",
                            "the old StatefulSet is terminating and replaces no pod, held by "
                                    + Names.few(live.withFinalizer(Keys.GUARD, false)
                                            .finalizers()),
                            "Have their owners finish. For orphan, see the log of kube-controller-manager."));
        return RecreationRun.waiting(message);
    }
}
