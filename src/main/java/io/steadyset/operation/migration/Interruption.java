package io.steadyset.operation.migration;

import io.steadyset.api.Move;
import io.steadyset.api.Reason;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.MigrationPlan;
import java.util.Optional;

/** Turns a move back, up to its swap, when what it relies on has changed. */
public final class Interruption implements Operation {
    @Override
    public Step next(View view) {
        Migration migration = new Migration(view);
        boolean syncing = migration.in(Move.Phase.Syncing);
        if (!migration.in(Move.Phase.Copying) && !migration.in(Move.Phase.Stopping) && !syncing) return Step.IDLE;
        if (view.stored().terminating()) return migration.enter(Move.Phase.Returning);
        Move move = migration.move();
        Optional<Move.Part> gone = move.parts.stream()
                .filter(part -> migration.original(part).isEmpty())
                .findFirst();
        if (gone.isPresent()) return ofDeletedClaim(migration, gone.get());
        if (syncing) return Step.IDLE;
        LiveSet set = view.set();
        if (set == null || set.terminating())
            return migration
                            .pod()
                            .filter(pod -> pod.held() && pod.terminating())
                            .isPresent()
                    ? Step.IDLE
                    : ofAbsentSet(migration);
        return move.stoppedAt == null && outdated(migration) ? migration.enter(Move.Phase.Returning) : Step.IDLE;
    }

    /** After a scale-down the next plan leaves it out. Otherwise the copy may be all that is left. */
    private static Step ofDeletedClaim(Migration migration, Move.Part part) {
        LiveSet set = migration.view().set();
        return set != null && !set.setSpec().hasOrdinal(migration.move().ordinal)
                ? migration.enter(Move.Phase.Returning)
                : migration.fail(Problem.of(
                        Reason.MigrationInterrupted,
                        "statefulSetName",
                        "someone has deleted " + part.claim,
                        "What had been copied is kept as " + part.incoming + ", and may be incomplete."));
    }

    /** Whether a template now asks for another volume than the one that is being filled. */
    static boolean outdated(Migration migration) {
        LiveSet set = migration.view().set();
        return set != null
                && migration.move().parts.stream()
                        .anyMatch(part -> !set.setSpec()
                                .claimTemplate(part.template)
                                .map(MigrationPlan::wanted)
                                .equals(Optional.of(part.wanted)));
    }

    static Step ofAbsentSet(Migration migration) {
        View view = migration.view();
        String name = view.resource().name();
        boolean comesBack = migration.setComesBack()
                || view.now().isBefore(view.stored().created().plusSeconds(5));
        Step wait = migration.state().move == null ? Step.IDLE : migration.releaseForNow();
        return comesBack
                ? wait.then(Migration.poll("Queued", "waiting for StatefulSet " + name, 1000))
                : migration.fail(Problem.of(
                        Reason.StatefulSetNotFound,
                        "statefulSetName",
                        "there is no StatefulSet " + name,
                        "Its volumes are untouched. Correct the name in a new VolumeMigration."));
    }
}
