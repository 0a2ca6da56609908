package io.steadyset.operation.recreation;

import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Target;
import io.steadyset.operation.Lookups;
import io.steadyset.operation.Step;
import org.jspecify.annotations.Nullable;

/** The phase of a {@link Recreation} in which the set is absent. */
record Creating(Recreate recreate) {
    Step next(@Nullable LiveSet set) {
        RecreationStatus state = recreate.state();
        LiveSet replacement = Replacement.of(recreate.saved(), state);
        if (set != null) {
            if (recreate.isReplacement(set)) return recreate.enter(Phase.Adopting);
            return set.setSpec().immutableChangesTo(replacement.setSpec()).isEmpty()
                    ? newLabels(set, replacement).then(recreate.enter(Phase.Adopting))
                    : recreate.supersede(set, "someone else created a different StatefulSet of this name meanwhile");
        }
        return newLabels(null, replacement)
                .write(Target.created(Kind.STATEFUL_SET, replacement.json()))
                .ifFailed(ApiError::refused, error -> refused(replacement, error))
                .then(Recreate.store(state.in(Phase.Adopting)))
                .waiting(Recreate.REASON, Adopting.AWAITED);
    }

    /** A policy has changed since the dry run. The pods need a set more than they need the change. */
    private Step refused(LiveSet replacement, ApiError error) {
        RecreationStatus state = recreate.state();
        if (error.namespaceTerminating()) return recreate.supersede(null, "the namespace is being deleted");
        if (!error.refusedOnItsMerits() || state.changes().isEmpty()) return Step.ABORT;
        LiveSet saved = recreate.saved();
        return Step.begin()
                .dryRun(Target.created(
                        Kind.STATEFUL_SET,
                        Replacement.of(saved, state.withoutChanges()).json()))
                // Before the status forgets the new labels, by which these objects are found.
                .then(Step.later(() -> oldLabels(saved, replacement)))
                .warn("RecreateRefused", error.problem("spec").message() + " The StatefulSet is restored as it was.")
                .then(new Retry(recreate.view(), state).note(error))
                .then(Recreate.store(state.withoutChanges()))
                .acted(Recreate.UNDER_WAY);
    }

    private Step newLabels(@Nullable LiveSet set, LiveSet replacement) {
        RecreationStatus.Relabel relabel = recreate.state().relabel();
        if (relabel == null) return Step.IDLE;
        return recreate.orphans(set, recreate.saved())
                .relabel(relabel, replacement.setSpec().selector(), Step.begin()::write);
    }

    private Step oldLabels(LiveSet saved, LiveSet replacement) {
        RecreationStatus.Relabel relabel = recreate.state().relabel();
        if (relabel == null) return Step.IDLE;
        Lookups cluster = recreate.view().cluster();
        return new Orphans(
                        cluster,
                        saved.namespace(),
                        cluster.podsAndClaims(saved, null, recreate.specs(null)),
                        replacement.setSpec())
                .relabel(
                        Replacement.undo(relabel, saved.setSpec()),
                        saved.setSpec().selector(),
                        Step.begin()::write);
    }
}
