package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.Move;
import io.steadyset.api.Reason;
import io.steadyset.job.HelperJob;
import io.steadyset.model.Claim;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Write;
import io.steadyset.step.Next;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gives the claims' names to the new volumes. The volumes and claims themselves show how far the swap has come.
 *
 * <ol>
 *   <li>Fence: both volumes get Retain and the migration's record. The old volume is reserved for its {@code -previous} claim,
 *       so no kubelet mounts it any more.
 *   <li>Check: if the stopped pod is still there, and no {@link OtherWriters} have come, nothing has written to the old volume
 *       since the last copy began.
 *   <li>Reserve: the new volume is reserved for the claim's name. That is the point of no return, since any claim of that name
 *       now binds to the new volume.
 *   <li>Rename: the incoming claim and the old claim are deleted, and a new claim with the old name is created.
 * </ol>
 *
 * {@link Starting} then creates the {@code -previous} claim, and gives both volumes their reclaim policies back.
 */
public record Swapping(Migration migration, List<Move.Part> parts) {

    static Next run(Migration migration) {
        Swapping swapping = new Swapping(migration, migration.move().parts);
        return migration.committed() ? swapping.rename() : migration.whilePodIsDown(swapping::commit);
    }

    private Next commit() {
        return obstacle()
                .then(() -> Next.forEach(parts, this::fence))
                .then(this::obstacle)
                .then(this::noOtherWriter)
                .then(this::reserve);
    }

    /** Looked for before the old volume is fenced, and again afterwards. */
    private Next obstacle() {
        if (migration.keptPod().isEmpty()) return migration.finalizerLifted();
        return migration
                .users()
                .foreignFinalizer()
                .map(finalizer -> migration.interrupted(
                        finalizer + " has come since the pod stopped, as a VolumeSnapshot's does"))
                .orElse(Next.IDLE);
    }

    private Next fence(Move.Part part) {
        return migration.swapping(part.from).isPresent()
                ? Next.IDLE
                : Swap.with(migration, part, swap -> migration.step().write(swap.fence()));
    }

    private Next noOtherWriter() {
        Pod stopped = migration.keptPod().orElse(null);
        if (stopped == null) return migration.finalizerLifted();
        if (migration.copies())
            return new OtherWriters(migration)
                    .check(stopped, () -> parts.forEach(part -> Returning.unfence(migration, part)));
        return migration
                .users()
                .otherPod()
                .map(other -> migration.interrupted("pod " + other.name() + " has mounted the volume meanwhile"))
                .orElse(Next.IDLE);
    }

    /** One write commits the whole move. The other volumes of the pod are reserved as they are renamed. */
    private Next reserve() {
        List<Write> reservations = new ArrayList<>();
        for (Move.Part part : parts) {
            Volume to = migration
                    .swapping(part.to)
                    .filter(volume -> migration
                            .claim(part.incoming)
                            .filter(claim -> !claim.terminating() && volume.boundTo(claim))
                            .isPresent())
                    .orElse(null);
            if (to == null || to.terminating() || migration.original(part).isEmpty())
                return migration.fail(Problem.of(
                        Reason.MigrationInterrupted,
                        "statefulSetName",
                        "someone has deleted a claim or a volume of " + part.claim,
                        "Nothing was swapped. If the old claim has gone, its volume is kept as " + part.previous
                                + "."));
            reservations.add(Reservation.of(migration, part, to));
        }
        migration.step().write(reservations.get(0));
        return Next.acted(Activity.Swapping, "swapping the volumes of " + migration.podName());
    }

    private Next rename() {
        // A claim that the StatefulSet controller makes may bind at any moment, and then lacks the old
        // claim's metadata. So the swap is over only if the same claims were bound before this pass.
        List<Optional<String>> before = renamed(migration);
        migration.tryToDeleteJobs(HelperJob.ofMigration(migration.uid()));
        return Next.forEach(parts, this::rename).then(() -> {
            if (!before.stream().allMatch(Optional::isPresent) || !before.equals(renamed(migration)))
                return Next.polling(
                        Activity.Swapping, "waiting for the claims of " + migration.podName() + " to be bound", 250);
            parts.forEach(part -> Reservation.correct(migration, part));
            return migration.enter(Move.Phase.Starting);
        });
    }

    private Next rename(Move.Part part) {
        Volume to = migration
                .swapping(part.to)
                .orElseThrow(() -> new Refusal(Problem.of(
                        Reason.MigrationInterrupted,
                        "statefulSetName",
                        "PersistentVolume " + part.to + " has gone, or lost its label, in the middle of the swap",
                        "The data is on " + part.from + ". See \"If a swap cannot finish\" in the docs.")));
        if (!to.reservedFor(part.claim)) migration.step().write(Reservation.of(migration, part, to));
        migration.claim(part.incoming).ifPresent(claim -> Binding.remove(migration, claim));
        return new Binding(migration, part.to, requireNonNull(part.newClaim), part.uid).advance();
    }

    /** For each part, the UID of the claim that has its name, if that claim is bound to the new volume. */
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
}
