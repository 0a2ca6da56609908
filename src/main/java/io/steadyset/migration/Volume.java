package io.steadyset.migration;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Move;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Size;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeSource;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolume. The operator writes a volume only while it is bound to a claim of the set, or bears a
 * migration's record.
 */
public record Volume(ObjectNode json) implements Stored {
    private static final String POLICY = CarryOver.RECLAIM_POLICY;

    /**
     * All that is needed to finish a swap, even if the VolumeMigration is gone.
     *
     * @param volumeUid differs on a volume that was restored from a backup
     * @param capacity the volume's own
     * @param carried a merge patch for a new volume, once it has the old one's place
     */
    @RegisterForReflection
    public record SwapRecord(
            String namespace,
            String migration,
            String statefulSet,
            MigrationSpec.Source source,
            String reclaimPolicy,
            Move move,
            @Nullable String namespaceUid,
            @Nullable String volumeUid,
            @Nullable String capacity,
            @Nullable ObjectNode carried) {}

    static Optional<Volume> named(Cluster cluster, String name) {
        return name.isEmpty()
                ? Optional.empty()
                : cluster.get(Kind.VOLUME, "", name).map(Volume::new);
    }

    VolumeSource source() {
        return VolumeSource.of(this);
    }

    /** Another volume whose files lie in this one's folder. */
    Optional<Volume> sharer(Cluster cluster) {
        VolumeSource own = source();
        return cluster
                .where(Kind.VOLUME, "", other -> !other.name().equals(name()) && own.contains(VolumeSource.of(other)))
                .stream()
                .findFirst()
                .map(other -> new Volume(other.json()));
    }

    /** Whether a provisioner has made it, as a disk or as a folder that can be no other claim's. */
    boolean madeFor(Claim claim) {
        List<String> path = source().path();
        return !annotation("pv.kubernetes.io/provisioned-by").isEmpty()
                && (path.isEmpty()
                        || path.stream()
                                .anyMatch(step -> step.contains(claim.uid())
                                        || (!claim.label(Keys.MIGRATION).isEmpty() && step.contains(claim.name()))));
    }

    boolean retained() {
        return spec().path(POLICY).asText().equals("Retain");
    }

    static ObjectNode retain() {
        return Json.object().set("spec", Json.object().put(POLICY, "Retain"));
    }

    Size capacity() {
        return Size.of(spec().at("/capacity/storage"));
    }

    static ObjectNode sized(Size size) {
        ObjectNode patch = Json.object();
        patch.withObject("/spec/capacity").put("storage", size.text());
        return patch;
    }

    /** The reclaim policy from before the swap. */
    String ownPolicy() {
        return annotation(Keys.SWAP).isEmpty() ? spec().path(POLICY).asText() : record().reclaimPolicy();
    }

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

    /** A patch that gives the volume Retain and the migration's record. */
    ObjectNode retaining(Migration migration, @Nullable String namespaceUid, ObjectNode carried) {
        ObjectNode patch = retain();
        patch.withObject("/metadata/labels").put(Keys.MIGRATION, migration.uid());
        patch.withObject("/metadata/annotations")
                .put(
                        Keys.SWAP,
                        Json.text(new SwapRecord(
                                migration.namespace(),
                                migration.request().name(),
                                migration.request().setName(),
                                migration.request().source(),
                                ownPolicy(),
                                migration.move(),
                                namespaceUid,
                                uid(),
                                capacity().text(),
                                carried)));
        return patch;
    }

    /**
     * For a volume whose namespace ends: it shares the fate of the other volumes there. A reservation by name alone would go to the
     * next namespace of that name, so it gets the UID of a claim that has gone.
     */
    public Write abandoned() {
        SwapRecord record = record();
        // This volume was restored from a backup, and its claim may be on its way back too.
        if (record.volumeUid() != null && !record.volumeUid().equals(uid())) return with(forgetting());
        // A record with no namespace's UID cannot show that this is
        // the namespace that ends, so the volume stays retained.
        ObjectNode patch = record.namespaceUid() == null ? forgetting() : succeeding();
        return unclaimed()
                ? pointing(
                        patch,
                        spec().at("/claimRef/name").asText(),
                        record.move().parts.get(0).uid)
                : with(patch);
    }

    /** As {@link #restoring}, for a new volume that stays. The patch also carries the old volume's settings over. */
    ObjectNode succeeding() {
        ObjectNode patch = restoring();
        ObjectNode carried = requireNonNullElse(record().carried(), Json.object());
        for (String path : List.of("/metadata/labels", "/metadata/annotations", "/spec"))
            patch.withObject(path).setAll(Json.copy(carried.at(path)));
        return patch;
    }

    private ObjectNode forgetting() {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").putNull(Keys.MIGRATION);
        patch.withObject("/metadata/annotations").putNull(Keys.SWAP);
        return patch;
    }

    /** A patch that undoes {@link #retaining}. */
    ObjectNode restoring() {
        ObjectNode patch = forgetting();
        patch.putObject("spec").put(POLICY, record().reclaimPolicy());
        return patch;
    }

    /** The claimRef is never removed, since any pending claim could then take the volume. */
    Write pointing(ObjectNode patch, String claim, @Nullable String uid) {
        patch.withObject("/spec/claimRef").put("name", claim).put("uid", uid).putNull("resourceVersion");
        return with(patch);
    }

    Write with(ObjectNode patch) {
        return Write.patchIfUnchanged(Kind.VOLUME, this, patch);
    }
}
