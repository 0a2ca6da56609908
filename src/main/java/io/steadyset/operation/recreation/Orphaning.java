package io.steadyset.operation.recreation;

import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Target;
import io.steadyset.operation.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The phase of a {@link Recreation} in which the old set goes. Until its delete has landed, there is a way back. */
record Orphaning(Recreate recreate) {
    static final List<String> COLLECTORS_FINALIZERS = List.of("orphan", "foregroundDeletion");
    private static final String COLLECTING = "waiting for the garbage collector to orphan the pods";
    private static final Duration KNOWN_TO_COLLECTOR = Duration.ofSeconds(15);
    private static final Duration TERMINATION_DEADLINE = Duration.ofSeconds(45);

    Step next(@Nullable LiveSet set) {
        RecreationStatus state = recreate.state();
        if (set == null || !set.uid().equals(state.uid())) return gone(set);
        if (!set.terminating()) return delete(set, recreate.pods(set));
        if (isDeletedByAnother(set))
            return Step.begin().write(guard(set, false)).then(recreate.supersede(set, Recreate.DELETED));
        if (set.finalizers().stream().anyMatch(COLLECTORS_FINALIZERS::contains))
            return awaitFinalizers(set, COLLECTING);

        RecreationStatus saved = state.saving(set.json());
        Step step = Step.begin()
                .write(recreate.orphans(set, set).withoutReferencesTo(state.uid()))
                .then(saved.equals(state) ? Step.IDLE : Recreate.store(saved));
        if (!set.finalizers().contains(Keys.GUARD))
            return step.then(awaitFinalizers(
                    set, "the old StatefulSet is still held by the finalizers " + String.join(", ", set.finalizers())));
        Step lifted = step.write(guard(set, false));
        if (set.finalizers().size() > 1) return lifted.acted(Recreate.REASON, "letting the old StatefulSet go");
        return lifted.then(Step.later(
                () -> new Creating(new Recreate(recreate.view(), saved.in(Phase.Creating))).next(null)));
    }

    private Step gone(@Nullable LiveSet namesake) {
        RecreationStatus state = recreate.state();
        if (state.saved() == null) return recreate.supersede(namesake, Recreate.DELETED);
        // Someone else may have lifted the guard, before the references were stripped.
        Orphans orphans = recreate.orphans(null, recreate.saved());
        if (!recreate.saved().terminating()
                && orphans.snapshot().standingPods().findAny().isEmpty()
                && !state.pods().isEmpty()) return recreate.supersede(namesake, Recreate.DELETED);
        return Step.begin().write(orphans.withoutReferencesTo(state.uid())).then(recreate.enter(Phase.Creating));
    }

    Step delete(LiveSet set, Snapshot snapshot) {
        RecreationStatus state = recreate.state();
        if (Hold.on(set, snapshot).isPresent()
                || !Json.digest(set.setSpec().template()).equals(state.template()))
            return backOut(set).acted(Recreate.UNDER_WAY);
        List<Target> guard = guard(set, true);
        return recreate.surroundings(set)
                .protect(state.precautions())
                .write(guard)
                .onAnswers(answers -> deleteGuarded(guard.isEmpty() ? set : answers.setAfter(guard.get(0))))
                .ifFailed(ApiError::refused, error -> refused(set, error))
                .waiting(Recreate.REASON, COLLECTING);
    }

    private Step deleteGuarded(LiveSet set) {
        Target delete = Target.orphaning(Kind.STATEFUL_SET, set);
        if (Recreate.isOwned(set)) return Step.begin().write(delete);
        // There is no SteadySet to make this one again from, should a kubectl replace drop the guard.
        return Recreate.store(
                        recreate.state().saving(set.json()),
                        error -> error.refused() ? refused(set, error) : Step.ABORT)
                .write(delete)
                .onAnswers(answers -> Recreate.store(
                        recreate.state().saving(answers.setAfter(delete).json())));
    }

    /** A policy has changed since the dry run. Other edits must not wait for it. */
    private Step refused(LiveSet set, ApiError error) {
        return recreate.view()
                .cluster()
                .get(Kind.STATEFUL_SET, set.namespace(), set.name())
                .filter(now -> !now.terminating())
                .map(now -> backOut(new LiveSet(now.json()))
                        .report(error.problem("spec"))
                        .waiting(Recreate.REASON, "waiting to recreate the StatefulSet"))
                .orElse(Step.ABORT);
    }

    Step backOut(LiveSet set) {
        RecreationStatus state = recreate.state();
        return Step.begin()
                .write(guard(set, false))
                .then(recreate.surroundings(set).release(state.precautions(), false))
                .then(Recreate.store(state.saving(null).taking(null).in(Phase.Preparing)));
    }

    private boolean isDeletedByAnother(LiveSet set) {
        if (Recreate.isOwned(set)
                || (recreate.state().saved() != null && recreate.saved().terminating())) return false;
        if (set.finalizers().contains("orphan")) return !set.finalizers().contains(Keys.GUARD);
        if (set.finalizers().contains("foregroundDeletion") || !set.finalizers().contains(Keys.GUARD)) return true;
        // The garbage collector may have missed every reference to a set that is very young.
        return set.deleted().isAfter(set.created().plus(KNOWN_TO_COLLECTOR))
                && recreate.orphans(set, set).allReferTo(set.uid());
    }

    private Step awaitFinalizers(LiveSet set, String message) {
        Step waiting = Step.begin().waiting(Recreate.REASON, message);
        if (!recreate.view().now().isAfter(set.deleted().plus(TERMINATION_DEADLINE))) return waiting;
        return Step.begin()
                .report(Problem.of(
                        Reason.HeldByFinalizer,
                        "metadata.finalizers",
                        "the old StatefulSet is terminating and replaces no pod, held by " + Names.few(unguarded(set)),
                        "Have their owners finish. For orphan, see the log of kube-controller-manager."))
                .then(waiting);
    }

    /** Empty if the set has the guard, or lacks it, already. */
    static List<Target> guard(LiveSet set, boolean on) {
        if (set.finalizers().contains(Keys.GUARD) == on) return List.of();
        List<String> finalizers = new ArrayList<>(unguarded(set));
        if (on) finalizers.add(Keys.GUARD);
        return List.of(Target.metadata(Kind.STATEFUL_SET, set, "finalizers", Json.tree(finalizers)));
    }

    static List<String> unguarded(LiveSet set) {
        return set.finalizers().stream()
                .filter(name -> !name.equals(Keys.GUARD))
                .toList();
    }
}
