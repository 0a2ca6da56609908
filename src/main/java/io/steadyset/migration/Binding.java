package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Write;
import io.steadyset.step.Next;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Binds a volume that bears the migration's record to a new claim. It is also idle while Kubernetes' binder has the next step.
 *
 * @param replaced the UID of the claim that had the name before
 */
record Binding(Migration migration, String volumeName, ObjectNode manifest, String replaced) {

    Next advance() {
        Claim wanted = new Claim(manifest);
        Claim present = migration.claim(wanted.name()).orElse(null);
        if (present == null) return create();
        if (present.uid().equals(replaced)) return replace(present);
        boolean onVolume = present.volumeName().equals(volumeName);
        boolean podIsKept = migration.keptPod().isPresent();
        if (onVolume && !present.terminating() && (!podIsKept || isAsWanted(present, wanted))) {
            adopt(present, wanted);
            return Next.IDLE;
        }
        // The StatefulSet controller has made this claim from the template.
        // While the stopped pod is kept, no pod has mounted it.
        if (podIsKept
                && (onVolume
                        || present.volumeName().isEmpty()
                        || !present.annotation("pv.kubernetes.io/bound-by-controller")
                                .isEmpty())) {
            if (!onVolume) Disposal.protect(migration.step(), present, Disposal.Known.NOTHING);
            return replace(present);
        }
        if (!present.volumeName().isEmpty())
            throw new Refusal(Problem.of(
                    Reason.MigrationInterrupted,
                    "statefulSetName",
                    "someone else has made the claim " + present.name() + ", and the data is on PersistentVolume "
                            + volumeName,
                    "Delete that claim and its pod, and the swap goes on."));
        migration
                .step()
                .write(Write.patchIfUnchanged(
                        Kind.CLAIM,
                        present,
                        Json.object().set("spec", Json.object().put("volumeName", volumeName))));
        return Next.IDLE;
    }

    private static boolean isAsWanted(Claim present, Claim wanted) {
        return Objects.equals(present.storageClass(), wanted.storageClass())
                && present.accessModes().equals(wanted.accessModes())
                && present.request().same(wanted.request());
    }

    private Next replace(Claim present) {
        remove(migration, present);
        return create();
    }

    /**
     * Deletes a claim and lifts Kubernetes' own finalizers from it. The stopped pod and the finished Job still name the claim, so
     * Kubernetes would keep it, although neither can mount it again. A snapshot that has begun since waits for the claim to be
     * bound, and so goes on with the new claim of that name.
     */
    static void remove(Migration migration, Claim claim) {
        if (!claim.terminating()) migration.step().write(Write.deletion(Kind.CLAIM, claim));
        Claim left = migration
                .claim(claim.name())
                .filter(now -> now.uid().equals(claim.uid()))
                .orElse(null);
        if (left == null) return;
        List<String> foreign = left.finalizers().stream()
                .filter(name -> !name.equals(Claim.PROTECTION) && !name.endsWith("/pvc-as-source-protection"))
                .toList();
        if (!foreign.equals(left.finalizers()))
            migration.step().write(Write.metadataIfUnchanged(Kind.CLAIM, left, "finalizers", Json.tree(foreign)));
        if (!foreign.isEmpty())
            throw new Refusal(Problem.of(
                    Reason.HeldByFinalizer,
                    "statefulSetName",
                    "the pod is down until the finalizer " + Names.few(foreign) + " leaves the claim " + left.name(),
                    "Its volume is kept whatever becomes of the claim. Remove that finalizer, and the swap goes on."));
    }

    private Next create() {
        String name = new Claim(manifest).name();
        // A claim that has come and gone has left its UID in the volume's claimRef, and no new claim would bind.
        migration
                .swapping(volumeName)
                .filter(volume -> !volume.unclaimed() && migration.claim(name).isEmpty())
                .ifPresent(volume -> migration.step().write(volume.pointing(Json.object(), name, null)));
        try {
            migration.step().write(Write.created(Kind.CLAIM, manifest));
        } catch (ApiError e) {
            // The quota stops counting the deleted claim a moment later.
            if (e.says("exceeded quota") && !migration.overdue(Duration.ofSeconds(30)))
                return Next.polling(Activity.Swapping, "waiting for room in the quota", 500);
            if (!e.alreadyExists()) throw e;
        }
        return Next.IDLE;
    }

    /** Gives a claim that is already on the volume the old claim's metadata. */
    private void adopt(Claim present, Claim wanted) {
        Optional<Volume> taken =
                migration.swapping(volumeName).filter(volume -> !volume.unclaimed() && !volume.boundTo(present));
        if (taken.isPresent()) {
            migration.step().write(taken.get().pointing(Json.object(), present.name(), null));
            return;
        }
        ObjectNode metadata = Json.copy(wanted.metadata()).retain("labels", "annotations");
        // Any change of the claim makes the binder look at it again, ahead of its periodic pass.
        if (!present.bound() && migration.now().isAfter(present.created().plusSeconds(1)))
            metadata.withObject("/annotations")
                    .put(Keys.TOUCHED, migration.now().toString());
        List<JsonNode> lost = wanted.owners().stream()
                .filter(owner -> !present.ownedBy(owner.path("uid").asText()))
                // An object may have only one controller.
                .map(owner -> present.controlled() ? Json.copy(owner).<JsonNode>without("controller") : owner)
                .toList();
        if (!lost.isEmpty())
            metadata.set("ownerReferences", Json.array(Stream.concat(present.owners().stream(), lost.stream())));
        if (!Json.patched(present.metadata(), metadata).equals(present.metadata()))
            migration
                    .step()
                    .write(new Write.Patched(
                            Kind.CLAIM, present, Json.object().set("metadata", metadata), !lost.isEmpty()));
    }

    /** Gives the old volume its {@code -previous} claim, and then its own reclaim policy. Idle once it has both. */
    static Next keepPrevious(Migration migration, Move.Part part) {
        Volume from = migration.swapping(part.from).orElse(null);
        if (from == null) return Next.IDLE;
        if (migration
                .claim(part.previous)
                .filter(claim -> claim.bound() && !claim.terminating() && from.boundTo(claim))
                .isEmpty())
            return new Binding(migration, part.from, requireNonNull(part.previousClaim), "")
                    .advance()
                    .then(() -> Next.polling(Activity.Starting, "waiting for " + part.previous + " to be bound", 500));
        migration.step().write(from.with(from.restoring()));
        return Next.IDLE;
    }
}
