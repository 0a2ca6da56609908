package io.steadyset.operation.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import org.jspecify.annotations.Nullable;

/** A PersistentVolume. One is written only while it is bound to a claim of the set, or bears the migration's record. */
public record Volume(ObjectNode json) implements Stored {
    private static final String POLICY = "persistentVolumeReclaimPolicy";

    /** All that is needed to finish a swap, even if the VolumeMigration is gone. */
    @RegisterForReflection
    public record SwapRecord(
            String namespace, String migration, String statefulSet, String source, String reclaimPolicy, Move move) {}

    public SwapRecord record() {
        return Json.MAPPER.convertValue(Json.parse(annotation(Keys.SWAP)), SwapRecord.class);
    }

    boolean boundTo(Claim claim) {
        return spec().at("/claimRef/uid").asText().equals(claim.uid())
                && claim.volumeName().equals(name());
    }

    boolean reservedFor(String claim) {
        return spec().at("/claimRef/name").asText().equals(claim);
    }

    /** Reserved for a name, and waiting for a claim to have it. */
    boolean unclaimed() {
        return !spec().path("claimRef").has("uid");
    }

    /** Keeps the volume whatever becomes of its claim. */
    ObjectNode retaining(Migration migration) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(Keys.MIGRATION, migration.uid());
        patch.withObject("/metadata/annotations")
                .put(
                        Keys.SWAP,
                        Json.text(new SwapRecord(
                                migration.namespace(),
                                migration.view().stored().name(),
                                migration.view().resource().name(),
                                migration.request().source().name(),
                                annotation(Keys.SWAP).isEmpty()
                                        ? spec().path(POLICY).asText()
                                        : record().reclaimPolicy(),
                                migration.move())));
        patch.putObject("spec").put(POLICY, "Retain");
        return patch;
    }

    /** Leaves it retained and Released. A reservation by name alone would go to the next namespace of that name. */
    Target abandoned(Move.Part part) {
        return pointing(forgetting(), name().equals(part.to) ? part.claim : part.previous, part.uid);
    }

    private ObjectNode forgetting() {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").putNull(Keys.MIGRATION);
        patch.withObject("/metadata/annotations").putNull(Keys.SWAP);
        return patch;
    }

    /** The reverse of {@link #retaining}. */
    ObjectNode restoring() {
        ObjectNode patch = forgetting();
        patch.putObject("spec").put(POLICY, record().reclaimPolicy());
        return patch;
    }

    /** The claimRef is never removed, since any pending claim could then take the volume. */
    Target pointing(ObjectNode patch, String claim, @Nullable String uid) {
        patch.withObject("/spec/claimRef").put("name", claim).put("uid", uid).putNull("resourceVersion");
        return with(patch);
    }

    Target with(ObjectNode patch) {
        return Target.patch(Kind.VOLUME, this, patch);
    }
}
