package io.steadyset.migration;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Activity;
import io.steadyset.api.EventReason;
import io.steadyset.api.MigratedClaim;
import io.steadyset.api.Move;
import io.steadyset.api.Reason;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Write;
import io.steadyset.step.Next;
import io.steadyset.step.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lets the pod start on its new volumes, gives the old volumes their claims, and waits until the pod is ready. Nothing is swapped back unasked. */
public final class Starting {
    private static final int CRASHES_TOLERATED = 3;

    private Starting() {}

    static Next run(Migration migration) {
        if (migration.keptPod().isEmpty())
            return migration.release().then(() -> settleVolumes(migration)).then(() -> awaitPod(migration));

        if (!Swapping.renamed(migration).stream().allMatch(Optional::isPresent))
            return migration.enter(Move.Phase.Swapping);
        // The phase is entered again, so that the pod's time to become ready runs from its release.
        return migration.release().then(() -> migration.enter(Move.Phase.Starting));
    }

    private static Next settleVolumes(Migration migration) {
        List<Move.Part> parts = migration.move().parts;
        parts.forEach(part -> migration.entry(part.claim).ifPresent(claim -> claim.previous = part.previous));
        return Next.forEach(parts, part -> Binding.keepPrevious(migration, part))
                .then(() -> {
                    parts.forEach(part -> migration
                            .swapping(part.to)
                            .ifPresent(to -> migration.step().write(to.with(to.succeeding()))));
                    parts.forEach(part -> giveAttributes(migration, part));
                    return Next.IDLE;
                });
    }

    /** The attributes come only after the swap, since no claim from the template would bind to a volume with other attributes. */
    private static void giveAttributes(Migration migration, Move.Part part) {
        if (part.attributesClass == null) return;
        migration
                .claim(part.claim)
                .filter(claim -> claim.bound() && claim.attributesClass().isEmpty())
                .ifPresent(claim -> migration
                        .step()
                        .write(Write.patchIfUnchanged(
                                Kind.CLAIM,
                                claim,
                                Json.object()
                                        .set(
                                                "spec",
                                                Json.object().put(ClaimSpec.ATTRIBUTES_CLASS, part.attributesClass)))));
    }

    private static Next awaitPod(Migration migration) {
        Move move = migration.move();
        LiveSet set = migration.set();
        boolean deleted = migration.request().terminating();
        if (set == null && !deleted && migration.setComesBack())
            return Next.polling(Activity.Starting, "waiting for the StatefulSet to be recreated", 1000);
        if (deleted || set == null || move.stoppedAt == null || !set.setSpec().hasOrdinal(move.ordinal))
            return end(migration, MigratedClaim.State.Done, null);

        Optional<Pod> pod = migration.pod().filter(found -> !found.uid().equals(move.pod));
        if (pod.filter(found -> found.availableAt(migration.now(), set.setSpec().minReady()))
                .isPresent())
            return end(
                    migration,
                    MigratedClaim.State.Done,
                    Duration.between(
                            Instant.parse(move.stoppedAt),
                            Instant.parse(pod.get()
                                    .condition("Ready")
                                    .path("lastTransitionTime")
                                    .asText(migration.now().toString()))));
        if (pod.isEmpty() || pod.get().node().isEmpty()) {
            var unused = Homecoming.await(migration, requireNonNullElse(move.nodes, List.of(move.node)));
            if (migration.overdue(Duration.ofMinutes(1))) migration.step().report(unplaced(migration, pod));
        }
        boolean crashes = pod.filter(found -> !found.ready() && found.restartCount() >= CRASHES_TOLERATED)
                .isPresent();
        if (!crashes
                && !migration.overdue(migration
                        .options()
                        .health()
                        .patience()
                        .plus(set.setSpec().minReady())))
            return Next.polling(Activity.Starting, "waiting for " + migration.podName() + " to be ready", 1000);
        migration.noteFailure(Problem.of(
                Reason.PodNotReadyAfterMove,
                "statefulSetName",
                migration.podName() + (crashes ? " keeps exiting" : " has not become ready")
                        + " on its new volume, so no further pod is stopped",
                "To go back, create a VolumeMigration with source: Previous and ordinals: [" + move.ordinal
                        + "]. To go on once it is ready, create one like this."));
        return end(migration, MigratedClaim.State.Failed, null);
    }

    private static Problem unplaced(Migration migration, Optional<Pod> pod) {
        return Problem.of(
                pod.isEmpty() ? Reason.PodsCannotBeCreated : Reason.Unschedulable,
                "statefulSetName",
                migration.podName() + " has its new volume, and "
                        + pod.map(found -> "no node takes it: "
                                        + found.anyCondition("PodScheduled")
                                                .path("message")
                                                .asText())
                                .orElse("the StatefulSet controller has not created it"),
                "See kubectl describe for the StatefulSet and the pod.");
    }

    /** @param down null if no pod was seen to come back */
    private static Next end(Migration migration, MigratedClaim.State state, @Nullable Duration down) {
        for (Move.Part part : migration.move().parts) {
            migration.unmark(part.claim);
            migration
                    .step()
                    .announce(
                            EventReason.Moved,
                            part.claim + " has its new volume, and the old one is kept as " + part.previous);
        }
        migration.entries().forEach(claim -> {
            claim.state = state;
            claim.secondsLeft = null;
            claim.movedAt = migration.now().toString();
            claim.secondsDown = down == null ? null : Math.max(0, down.toSeconds());
        });
        migration
                .step()
                .count(new Tally.Moved(
                        migration
                                .entries()
                                .mapToLong(claim -> claim.bytesCopied)
                                .sum(),
                        down));
        migration.state().replans = 0;
        return migration.endMove();
    }
}
