package io.steadyset.migration;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.Move;
import io.steadyset.api.Reason;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import io.steadyset.step.Next;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns a move back, up to its swap, when something that it relies on has changed. Idle if the move may go on. */
final class Interruption {
    private static final int MOST_REPLANS = 3;

    private Interruption() {}

    static Next run(Migration migration) {
        Move move = migration.state().move;
        if (move == null) return Next.IDLE;
        if (migration.ownNamespace().filter(Stored::terminating).isPresent()) return ofNamespace(migration);
        if (!Set.of(Move.Phase.Copying, Move.Phase.Stopping, Move.Phase.Syncing).contains(move.phase)) return Next.IDLE;
        if (migration.request().terminating()) return migration.enter(Move.Phase.Returning);
        Optional<Move.Part> gone = move.parts.stream()
                .filter(part -> migration.original(part).isEmpty())
                .findFirst();
        if (gone.isPresent()) return ofDeletedClaim(migration, gone.get());

        boolean evicted = move.phase == Move.Phase.Syncing
                || move.stoppedAt != null
                || migration
                        .pod()
                        .filter(pod -> pod.keepsName() && pod.terminating())
                        .isPresent();
        if (isUnchecked(migration, evicted)) return migration.enter(Move.Phase.Returning);
        if (evicted) return Next.IDLE;
        if (migration.set() == null || migration.presentSet().terminating()) return ofAbsentSet(migration);
        return outdated(migration) ? replan(migration) : Next.IDLE;
    }

    /**
     * An earlier version did not check that its new volumes were empty. Such a move begins again with other volumes, unless its
     * pod is down and the copy ahead has filled them already.
     */
    private static boolean isUnchecked(Migration migration, boolean evicted) {
        return migration.move().evidence == null && (!evicted || (migration.copies() && !migration.readsLive()));
    }

    /** The number of replans is limited, since a claim that grows more often than it can be copied would never move. */
    private static Next replan(Migration migration) {
        if (migration.state().replans >= MOST_REPLANS)
            return migration.fail(Problem.of(
                    Reason.Superseded,
                    "to",
                    "the volumes that " + migration.podName() + " needs have changed again and again during their copy",
                    "Create a VolumeMigration whose to.size leaves room for growth."));
        migration.state().replans++;
        migration
                .step()
                .announce(
                        EventReason.Replanning,
                        "The move of " + migration.podName()
                                + " begins again, since its claim has grown or its claim template has changed");
        return migration.enter(Move.Phase.Returning);
    }

    /** In any phase. The pod's finalizer goes last: it keeps the namespace from ending until the volumes are seen to. */
    private static Next ofNamespace(Migration migration) {
        migration
                .step()
                .write(migration.move().parts.stream()
                        .flatMap(part -> Stream.of(part.from, part.to))
                        .flatMap(name -> migration.swapping(name).stream())
                        .map(Volume::abandoned)
                        .toList());
        return migration.release().then(() -> {
            migration.state().move = null;
            return migration.fail(Problem.of(
                    Reason.MigrationInterrupted,
                    "statefulSetName",
                    "the namespace is being deleted",
                    "Its volumes follow their reclaim policies."));
        });
    }

    /** After a scale-down, the next plan leaves the claim out. Otherwise the copy may be all that is left of the data. */
    private static Next ofDeletedClaim(Migration migration, Move.Part part) {
        LiveSet set = migration.set();
        return set != null && !set.setSpec().hasOrdinal(migration.move().ordinal)
                ? migration.enter(Move.Phase.Returning)
                : migration.fail(Problem.of(
                        Reason.MigrationInterrupted,
                        "statefulSetName",
                        "someone has deleted " + part.claim,
                        "What had been copied is kept as " + part.incoming + ", and may be incomplete."));
    }

    /** Whether an edit of a template, or a growth, now asks for another volume than the one that is being filled. */
    private static boolean outdated(Migration migration) {
        return migration.move().parts.stream()
                .anyMatch(part -> !migration
                        .template(part)
                        .flatMap(template -> migration
                                .original(part)
                                .map(claim ->
                                        MigrationPlan.wanted(migration.request().targetFor(claim, template))))
                        .equals(Optional.of(part.wanted)));
    }

    static Next ofAbsentSet(Migration migration) {
        String name = migration.request().setName();
        if (!migration.setComesBack()
                && !migration.now().isBefore(migration.request().created().plusSeconds(5)))
            return migration.fail(Problem.of(
                    Reason.StatefulSetNotFound,
                    "statefulSetName",
                    "there is no StatefulSet " + name,
                    "Its volumes are untouched. Correct the name in a new VolumeMigration."));
        return (migration.state().move == null ? Next.IDLE : migration.releaseForNow())
                .then(() -> Next.polling(Activity.Queued, "waiting for StatefulSet " + name, 1000));
    }
}
