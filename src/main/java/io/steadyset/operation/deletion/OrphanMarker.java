package io.steadyset.operation.deletion;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.plan.Ownership;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows the cascade of a SteadySet's deletion. The garbage collector lifts the finalizers {@code orphan} and
 * {@code foregroundDeletion} without waiting for us, and under both takes the SteadySet's reference from the set. So
 * the SteadySet has one more dependent, with no second owner: an empty ControllerRevision, the most inert object there
 * is. An orphan cascade takes its reference, and a foreground one deletes it.
 */
public record OrphanMarker(Api api, Journal journal) {
    public static String name(Stored resource) {
        return name(resource.uid());
    }

    static String name(String uid) {
        return "steadyset-" + uid;
    }

    /** Makes it unless a quota or a policy objects. False if the resource's deletion may have come first. */
    public boolean inTime() {
        Optional<Stored> found = find();
        if (found.isEmpty() && journal.status().orphanMarker != null && !resourceStands()) return false;
        try {
            ensure(found);
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
            journal.status().orphanMarker = null;
        }
        return found.isPresent() || resourceStands();
    }

    public void ensure() {
        ensure(find());
    }

    private void ensure(Optional<Stored> found) {
        Stored resource = journal.resource();
        // A foreground deletion then keeps its finalizer until the orphan marker has gone.
        ArrayNode owners = Json.array(Stream.of(Ownership.reference(resource).put("blockOwnerDeletion", true)));
        if (found.isEmpty()) {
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
            Dependents.write(api, Target.created(Kind.REVISION, marker));
        } else if (found.get().owners().stream().anyMatch(owner -> !owner.has("blockOwnerDeletion"))) {
            Dependents.write(api, Target.metadata(Kind.REVISION, found.get(), "ownerReferences", owners));
        }
        journal.status().orphanMarker = true;
    }

    /** Whether the deletion is a background or a foreground one. In doubt it is neither. */
    boolean showsCascade(@Nullable LiveSet set) {
        Stored resource = journal.resource();
        if (resource.finalizers().contains("orphan")) return false;
        if (resource.finalizers().contains("foregroundDeletion")) return true;
        Optional<Stored> marker = find();
        if (marker.filter(found -> !found.ownedBy(resource.uid())).isPresent()) return false;
        return set == null
                || set.ownedBy(resource.uid())
                || (marker.isEmpty() && journal.status().orphanMarker != null);
    }

    void remove() {
        remove(journal.resource().uid());
    }

    /** That of the SteadySet with this UID. */
    void remove(String uid) {
        find(uid).ifPresent(marker -> Dependents.write(api, Target.absent(Kind.REVISION, marker)));
    }

    private boolean resourceStands() {
        Stored resource = journal.resource();
        return api.get(Kind.STEADY_SET, resource.namespace(), resource.name())
                .map(Stored.Any::new)
                .filter(now -> now.uid().equals(resource.uid()) && !now.terminating())
                .isPresent();
    }

    private Optional<Stored> find() {
        return find(journal.resource().uid());
    }

    private Optional<Stored> find(String uid) {
        return api.get(Kind.REVISION, journal.resource().namespace(), name(uid)).map(Stored.Any::new);
    }
}
