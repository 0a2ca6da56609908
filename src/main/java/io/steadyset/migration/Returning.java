package io.steadyset.migration;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.MigrationState;
import io.steadyset.api.Move;
import io.steadyset.api.Reason;
import io.steadyset.api.TargetEvidence;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Write;
import io.steadyset.step.Next;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes back a move that has not passed its point of no return. The pod is let go as soon as its old volumes are its own again. */
public final class Returning {
    private static final Duration PROVISIONING = Duration.ofSeconds(20);

    private Returning() {}

    static Next run(Migration migration) {
        List<Move.Part> swapped = migration.move().parts.stream()
                .filter(part -> part.newClaim != null)
                .toList();
        if (!swapped.isEmpty() && !preventCommit(migration, swapped)) {
            migration.state().failure = null;
            return migration.enter(Move.Phase.Swapping);
        }
        swapped.forEach(part -> unfence(migration, part));
        return migration
                .release()
                .then(() -> Next.forEach(swapped, part -> restoreVolumes(migration, part)))
                .then(() -> Homecoming.await(migration, List.of(migration.move().node)))
                .then(() -> cleanUp(migration));
    }

    /**
     * Returns false if the write at the point of no return has landed, although it was answered with an error. Such a write may
     * also still be on its way. So the new volumes are written first, after which its precondition fails.
     */
    private static boolean preventCommit(Migration migration, List<Move.Part> swapped) {
        Map<Move.Part, Volume> volumes = new LinkedHashMap<>();
        swapped.forEach(part -> migration.swapping(part.to).ifPresent(to -> volumes.put(part, to)));
        if (volumes.entrySet().stream().anyMatch(entry -> entry.getValue().reservedFor(entry.getKey().claim)))
            return false;
        try {
            volumes.values().forEach(to -> migration.step().write(to.with(to.restoring())));
        } catch (ApiError e) {
            // What refuses this write has refused that one too, and the pod must not stay down for it.
            if (!migration.lasts(e)) throw e;
        }
        return true;
    }

    /** Gives the old volume back to its claim. */
    static void unfence(Migration migration, Move.Part part) {
        migration
                .swapping(part.from)
                .filter(from -> migration.original(part).isPresent())
                .ifPresent(from -> migration.step().write(from.pointing(from.restoring(), part.claim, part.uid)));
    }

    private static Next restoreVolumes(Migration migration, Move.Part part) {
        migration.swapping(part.to).ifPresent(to -> migration.step().write(to.with(to.restoring())));
        // If someone has deleted the old claim in the middle of the swap, its volume is kept.
        return Binding.keepPrevious(migration, part);
    }

    private static Next cleanUp(Migration migration) {
        try {
            migration.deleteJobs();
        } catch (ApiError e) {
            // Without the role, no Job was made.
            if (!e.unauthorised()) throw e;
        }
        for (Move.Part part : migration.move().parts) {
            Next discarding = discard(migration, part);
            if (!discarding.idle()) return discarding;
            migration.unmark(part.claim);
        }
        migration.entries().forEach(claim -> {
            claim.state = migration.state().failure != null ? MigratedClaim.State.Failed : MigratedClaim.State.Pending;
            claim.bytesCopied = 0;
        });
        return migration.endMove();
    }

    /** Deletes the incoming claim only if this migration has created it, and not if it may be the only copy of the data. */
    private static Next discard(Migration migration, Move.Part part) {
        Claim claim = migration
                .claim(part.incoming)
                .filter(found -> !found.terminating())
                .orElse(null);
        MigrationState.Failure failure = migration.state().failure;
        if (claim == null) return Next.IDLE;
        if (!claim.label(Keys.MIGRATION).equals(migration.uid())) {
            migration.unmark(claim.name());
        } else if (failure != null && migration.original(part).isEmpty()) {
            migration
                    .step()
                    .write(Write.metadata(
                            Kind.CLAIM,
                            claim,
                            Json.object()
                                    .set(
                                            "labels",
                                            Json.object()
                                                    .putNull(Keys.MIGRATION)
                                                    .putNull(Keys.NO_BACKUP))));
        } else {
            // A volume that is provisioned after its claim has gone would be deleted unchecked.
            Duration patience = claim.provisioner().isEmpty() ? Duration.ofSeconds(2) : PROVISIONING;
            if (claim.volumeName().isEmpty()
                    && migration.now().isBefore(claim.created().plus(patience)))
                return Next.polling(Activity.Returning, "waiting for the volume of " + claim.name(), 500);
            Disposal.protect(migration.step(), claim, knownOfTarget(migration, part));
            migration.step().write(Write.deletion(Kind.CLAIM, claim));
        }
        return Next.IDLE;
    }

    private static Disposal.Known knownOfTarget(Migration migration, Move.Part part) {
        MigrationState.Failure failure = migration.state().failure;
        if (failure != null && failure.reason() == Reason.VolumeNotNew) return Disposal.Known.NOT_NEW;
        return requireNonNullElse(migration.move().evidence, TargetEvidence.None) == TargetEvidence.None
                        && part.foundNew == null
                ? Disposal.Known.NOTHING
                : Disposal.Known.OURS;
    }
}
