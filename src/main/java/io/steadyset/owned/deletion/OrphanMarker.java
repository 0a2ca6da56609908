package io.steadyset.owned.deletion;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ownership;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Observer;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Shows with which cascade a SteadySet was deleted. The garbage collector lifts the finalizers {@code orphan} and {@code
 * foregroundDeletion} without waiting for the operator, and under both takes the SteadySet's reference from the set.
 *
 * <p>So the SteadySet owns one more object, which has no second owner: an empty ControllerRevision. An orphan cascade takes
 * the marker's owner reference, and a foreground cascade deletes the marker.
 *
 * <p>A marker that someone deletes is made again at once. If no operator runs then, a later {@code --cascade=orphan}
 * passes for a foreground cascade.
 */
public record OrphanMarker(ManagedSet set, Step step) {
    private static final Next DELETING = Next.acted(Activity.Deleting, "the resource is being deleted");

    public static String name(Stored resource) {
        return name(resource.uid());
    }

    private static String name(String uid) {
        return "steadyset-" + uid;
    }

    /** Makes the marker unless a quota or a policy objects. */
    public static Next run(ManagedSet set, Step step) {
        OrphanMarker marker = new OrphanMarker(set, step);
        return marker.isSeen()
                ? Next.IDLE
                : marker.make(write -> step.tryWrite(write).isEmpty());
    }

    /**
     * The reconcile ends if the SteadySet's deletion may have come first. A marker made after a foreground cascade would
     * hide that cascade.
     *
     * @param send returns whether the write was stored
     */
    private Next make(Predicate<Write> send) {
        SteadySetStatus status = set.owner().status();
        Optional<Stored> found = find(set.resource().uid());
        if (found.isEmpty() && status.orphanMarker != null && !resourceStands()) return DELETING;
        status.orphanMarker = writeFor(found).map(send::test).orElse(true) ? true : null;
        return found.isPresent() || resourceStands() ? Next.IDLE : DELETING;
    }

    /** Whether the status has the marker, and the watch has not seen it go. That takes no request. */
    boolean isSeen() {
        return set.owner().status().orphanMarker != null
                && step.cluster().seen(Kind.REVISION, set.name().namespace(), name(set.resource()));
    }

    /** For a step that is not safe without the marker. Throws a refusal. */
    Next require() {
        if (set.live() == null || !set.present().ownedBy(set.resource().uid())) return Next.IDLE;
        return make(write -> {
            step.write(write);
            return true;
        });
    }

    private Optional<Write> writeFor(Optional<Stored> found) {
        Stored resource = set.resource();
        // A foreground deletion then keeps its finalizer until the marker has gone.
        ArrayNode owners = Json.array(Stream.of(Ownership.reference(resource).put("blockOwnerDeletion", true)));
        if (found.isPresent())
            return found.filter(marker -> !marker.owners().stream().allMatch(owner -> owner.has("blockOwnerDeletion")))
                    .map(marker -> Write.metadataIfUnchanged(Kind.REVISION, marker, "ownerReferences", owners));
        ObjectNode marker = Json.object()
                .put("apiVersion", "apps/v1")
                .put("kind", "ControllerRevision")
                .put("revision", 0);
        marker.putObject("data");
        marker.putObject("metadata")
                .put("name", name(resource))
                .put("namespace", resource.namespace())
                .set("ownerReferences", owners);
        marker.withObject("/metadata/labels").put(Keys.OWNER, resource.uid());
        return Optional.of(Write.created(Kind.REVISION, marker));
    }

    /** Whether the deletion is a background or a foreground one. False in doubt. */
    boolean showsCascade() {
        Stored resource = set.resource();
        if (resource.finalizers().contains("orphan")) return false;
        if (resource.finalizers().contains("foregroundDeletion")) return true;
        Optional<Stored> marker = find(resource.uid());
        if (marker.filter(found -> !found.ownedBy(resource.uid())).isPresent()) return false;
        return set.live() == null
                || set.present().ownedBy(resource.uid())
                || (marker.isEmpty() && set.owner().status().orphanMarker != null);
    }

    /** Deletes the marker of the SteadySet with this UID. */
    void remove(String uid) {
        find(uid).ifPresent(marker -> step.write(Write.deletionIfUnchanged(Kind.REVISION, marker)));
    }

    private boolean resourceStands() {
        return new Observer(step.cluster())
                .steadySet(set.name())
                .filter(now -> now.uid().equals(set.resource().uid()) && !now.terminating())
                .isPresent();
    }

    private Optional<Stored> find(String uid) {
        return step.cluster().find(Kind.REVISION, set.name().namespace(), name(uid));
    }
}
