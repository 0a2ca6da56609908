package io.steadyset.set.recreation;

import io.steadyset.api.EventReason;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RecreationStatus.Phase;
import io.steadyset.dependent.Replacement;
import io.steadyset.model.ApiError;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import org.jspecify.annotations.Nullable;

/** The phase of a {@link Recreation} in which the set is absent. */
public record Creating(RecreationRun recreate) {
    Next advance(@Nullable LiveSet live) {
        RecreationStatus state = recreate.state();
        SetSpec wanted = Replacement.spec(recreate.saved(), state);
        if (live != null) return foundCreated(live, wanted);
        try {
            giveNewLabels(null, wanted);
            recreate.follow(null);
        } catch (ApiError e) {
            if (e.refused() && e.namespaceTerminating())
                return recreate.supersede(null, "the namespace is being deleted");
            if (!e.refusedOnItsMerits() || state.changes().isEmpty()) throw e;
            return restoreOldSet(wanted, e);
        }
        recreate.store(state.in(Phase.Adopting));
        return RecreationRun.waiting(Adopting.AWAITED);
    }

    /** The set is ours if the last process was killed after its create. Someone else's will do if it has the wanted fields. */
    private Next foundCreated(LiveSet live, SetSpec wanted) {
        if (!Replacement.is(live, recreate.state())) {
            if (!live.setSpec().immutableChangesTo(wanted).isEmpty())
                return recreate.supersede(live, "someone else created a different StatefulSet of this name meanwhile");
            giveNewLabels(live, wanted);
        }
        return recreate.enter(Phase.Adopting);
    }

    /** A policy has changed since the dry run. The pods need a set more than they need the change. */
    private Next restoreOldSet(SetSpec refused, ApiError error) {
        RecreationStatus state = recreate.state();
        Step step = recreate.step();
        step.cluster().dryRun(recreate.in(state.withoutChanges()).writes(null));
        // This comes before the status forgets the new labels, by which the objects are found.
        giveOldLabels(refused);
        step.announce(
                EventReason.RecreateRefused,
                error.problem("spec").message() + " The StatefulSet is restored as it was.");
        new Retry(recreate).note(error);
        recreate.store(state.withoutChanges());
        return new Next.Acted(RecreationRun.UNDER_WAY);
    }

    private void giveNewLabels(@Nullable LiveSet live, SetSpec wanted) {
        RecreationStatus.Relabel relabel = recreate.state().relabel();
        if (relabel != null)
            recreate.step().write(recreate.orphans(live, recreate.saved()).relabelled(relabel, wanted.selector()));
    }

    private void giveOldLabels(SetSpec refused) {
        RecreationStatus.Relabel relabel = recreate.state().relabel();
        if (relabel == null) return;
        SetSpec old = recreate.saved().setSpec();
        Orphans orphans = recreate.orphans(null, recreate.saved());
        recreate.step()
                .write(new Orphans(orphans.cluster(), orphans.namespace(), orphans.snapshot(), refused)
                        .relabelled(Replacement.undo(relabel, old), old.selector()));
    }
}
