package io.steadyset.migration;

import io.steadyset.api.Activity;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Move;
import io.steadyset.api.TargetEvidence;
import io.steadyset.model.Pod;
import io.steadyset.step.Next;
import java.time.Duration;

/** With no writer left, a Job copies and compares what has changed. */
public final class Syncing {
    private static final Duration OTHER_POD_AWAITED = Duration.ofSeconds(30);

    private Syncing() {}

    static Next run(Migration migration) {
        Pod stopped = migration.keptPod().orElse(null);
        if (stopped == null) return migration.finalizerLifted();
        if (!migration.copies()) return synced(migration);
        OtherWriters others = new OtherWriters(migration);
        return migration.whilePodIsDown(() -> migration.move().watchedFrom == null
                ? awaitSoleUse(migration, others.touch(stopped))
                : others.keepUp(stopped)
                        .then(() -> CopyJob.ofMove(migration, CopyStage.sync)
                                .run(Activity.Syncing, report -> synced(migration))));
    }

    /** Waits until no other pod mounts the volume, and then copies again. What a Job has compared until now does not count. */
    private static Next awaitSoleUse(Migration migration, Pod stopped) {
        Pod other = migration.users().otherPod().orElse(null);
        if (other != null)
            return migration.overdue(OTHER_POD_AWAITED)
                    ? migration.interrupted("pod " + other.name() + " has mounted the volume meanwhile")
                    : Next.polling(
                            Activity.Syncing, "waiting for pod " + other.name() + " to let go of the volume", 1000);
        new OtherWriters(migration).watchFrom(stopped);
        beginAgain(migration);
        return Next.acted(Activity.Syncing, "copying again");
    }

    static void beginAgain(Migration migration) {
        migration.move().evidence = TargetEvidence.Copied;
        migration.newAttempt();
    }

    /** The two claims that the swap creates are stored with its phase, since the old claim that they are made from will be gone. */
    private static Next synced(Migration migration) {
        return Swap.forEach(migration, swap -> {
                    swap.part().newClaim = swap.newClaim();
                    swap.part().previousClaim = swap.previousClaim();
                })
                .then(() -> migration.enter(Move.Phase.Swapping));
    }
}
