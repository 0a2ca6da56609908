package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.EventReason;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.step.Next;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Shows that no other pod has had the old volumes since the last copy began. A CronJob's pod can come, write and go between two
 * looks. So this touches the stopped pod, and replays the API server's history of the namespace's pods up to that touch.
 */
record OtherWriters(Migration migration) {
    /** The API server keeps at least 75 s of history. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(30);

    private static final int MOST_RESYNCS = 3;

    /** @param stopped must have been read before the list that showed no other user */
    void watchFrom(Pod stopped) {
        migration.move().watchedFrom = stopped.resourceVersion();
        migration.move().watchedAt = migration.now().toString();
    }

    /** Returns the stopped pod with a resource version of this very moment. */
    Pod touch(Pod stopped) {
        return new Pod(migration
                .step()
                .write(Write.annotation(Kind.POD, stopped, Keys.TOUCHED, "at " + stopped.resourceVersion())));
    }

    /** During a long copy, so that no part of the history is missed. */
    Next keepUp(Pod stopped) {
        return migration
                        .now()
                        .isBefore(Instant.parse(requireNonNull(migration.move().watchedAt))
                                .plus(LONGEST_GAP))
                ? Next.IDLE
                : check(stopped, () -> {});
    }

    /**
     * Idle if no other pod has had the volumes. Otherwise the last copy begins again.
     *
     * @param undo runs before the copy begins again
     */
    Next check(Pod stopped, Runnable undo) {
        String since = migration.move().watchedFrom;
        if (since == null) return again(undo, "it is not known which pods have had the volume");
        Pod touched = touch(stopped);
        Optional<List<Pod>> created = migration.cluster().podsCreated(since, touched);
        if (created.isEmpty()) return again(undo, "the API server no longer knows which pods have had the volume");
        Optional<Pod> other =
                created.get().stream().filter(migration.users()::isOther).findFirst();
        if (other.isPresent())
            return again(undo, "pod " + other.get().name() + " has mounted the volume during the last copy");
        watchFrom(touched);
        return Next.IDLE;
    }

    private Next again(Runnable undo, String why) {
        Move move = migration.move();
        if (move.resyncs >= MOST_RESYNCS) return migration.interrupted(why + ", again and again");
        undo.run();
        move.watchedFrom = null;
        move.resyncs++;
        migration
                .step()
                .announce(
                        EventReason.CopyInterrupted,
                        "The last copy for " + migration.podName() + " begins again, since " + why);
        return migration.enter(Move.Phase.Syncing);
    }
}
