package io.steadyset.operation.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Move;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gives the new volumes the claims' names. The volumes and claims show how far it has come.
 *
 * <ol>
 *   <li>Both volumes get Retain and the record. The old one is reserved for its next claim, so no kubelet mounts it any more.
 *   <li>If the held pod is still there after that, nothing has written since the sync. Else the move turns back.
 *   <li>The new volume is reserved for the claim's name. That is the point of no return: any claim of that name binds to it.
 *   <li>The incoming claim and the old one are deleted, and the name's new claim is created.
 * </ol>
 */
public final class Swapping implements Operation {
    private static final String REASON = "Swapping";

    @Override
    public Step next(View view) {
        Migration migration = new Migration(view);
        if (!migration.in(Move.Phase.Swapping)) return Step.IDLE;
        List<Move.Part> parts = migration.move().parts;
        if (!migration.committed())
            return Step.all(parts.stream().map(part -> fence(migration, part)))
                    .then(Step.later(() -> commit(migration)))
                    .ifFailed(migration::lasts, migration::refused);
        // A claim that the StatefulSet controller makes may bind at any moment, and has yet to get the old one's
        // metadata.
        List<Optional<String>> found = renamed(migration);
        return Step.later(() -> CopyJob.clear(migration))
                .ifFailed(ApiError::refused, error -> Step.IDLE)
                .then(Step.all(parts.stream().map(part -> Step.later(() -> rename(migration, part)))))
                .then(Step.later(() -> found.stream().allMatch(Optional::isPresent) && found.equals(renamed(migration))
                        ? migration.enter(Move.Phase.Starting)
                        : Migration.poll(
                                REASON, "waiting for the claims of " + migration.podName() + " to be bound", 250)))
                .ifFailed(ApiError::namespaceTerminating, error -> migration.enter(Move.Phase.Starting));
    }

    /** For each part, the UID of the claim that has its name, if that is bound to the new volume. */
    static List<Optional<String>> renamed(Migration migration) {
        return migration.move().parts.stream()
                .map(part -> migration
                        .claim(part.claim)
                        .filter(claim -> claim.bound()
                                && !claim.terminating()
                                && migration
                                        .volume(part.to)
                                        .filter(volume -> volume.boundTo(claim))
                                        .isPresent())
                        .map(Claim::uid))
                .toList();
    }

    private static Step fence(Migration migration, Move.Part part) {
        if (migration.swapping(part.from).isPresent()) return Step.IDLE;
        return Swap.read(migration, part)
                .map(swap -> Step.begin()
                        .write(swap.to().with(swap.to().retaining(migration)))
                        .write(swap.from().pointing(swap.from().retaining(migration), part.previous, null)))
                .orElseGet(() -> Swap.mismatch(migration, part));
    }

    private static Step commit(Migration migration) {
        if (migration.heldPod().isEmpty()) return Stopping.lifted(migration);
        Optional<Pod> other = migration.otherUser();
        if (other.isPresent())
            return migration.interrupted("pod " + other.get().name() + " has mounted the volume meanwhile");
        List<Target> reservations = new ArrayList<>();
        for (Move.Part part : migration.move().parts) {
            Volume to = migration
                    .swapping(part.to)
                    .filter(volume -> migration
                            .claim(part.incoming)
                            .filter(claim -> !claim.terminating() && volume.boundTo(claim))
                            .isPresent())
                    .orElse(null);
            if (to == null || to.terminating() || migration.original(part).isEmpty())
                return migration.interrupted("a claim or volume of " + part.claim + " was deleted");
            reservations.add(to.pointing(Json.object(), part.claim, null));
        }
        return Step.begin().write(reservations.get(0)).acted(REASON, "swapping the volumes of " + migration.podName());
    }

    private static Step rename(Migration migration, Move.Part part) {
        Volume to = migration.swapping(part.to).orElse(null);
        if (to == null)
            return Step.begin()
                    .abort(Problem.of(
                            Reason.MigrationInterrupted,
                            "statefulSetName",
                            "PersistentVolume " + part.to + " has gone, or lost its label, in the middle of the swap",
                            "The data is on " + part.from + ". See \"If a swap cannot finish\" in the docs."));
        return Step.begin()
                .write(to.reservedFor(part.claim) ? List.of() : List.of(to.pointing(Json.object(), part.claim, null)))
                .then(Step.later(() -> migration
                        .claim(part.incoming)
                        .map(claim -> Binding.remove(migration, claim))
                        .orElse(Step.IDLE)))
                .then(Step.later(
                        () -> new Binding(migration, part.to, requireNonNull(part.newClaim), part.uid).next()));
    }
}
