package io.steadyset.operation.deletion;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.Ownership;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Shows the cascade of a SteadySet's deletion. The garbage collector lifts the finalizers {@code orphan} and
 * {@code foregroundDeletion} without waiting for us, and under both takes the SteadySet's reference from the set. So
 * the SteadySet has one more dependent, with no second owner: an empty ControllerRevision, the most inert object there
 * is. An orphan cascade takes its reference, and a foreground one deletes it.
 */
public final class OrphanMarker implements Operation {
    private static final Step DELETING = Step.begin().acted(Cascade.REASON, "the resource is being deleted");

    public static String name(Stored resource) {
        return name(resource.uid());
    }

    private static String name(String uid) {
        return "steadyset-" + uid;
    }

    /** Makes it unless a quota or a policy objects, and goes no further if the resource's deletion may have come first. */
    @Override
    public Step next(View view) {
        Stored resource = view.resource();
        boolean recorded = view.status().orphanMarker != null;
        if (recorded
                ? view.cluster().seen(Kind.REVISION, resource.namespace(), name(resource))
                : view.recent().markerRefused()) return Step.IDLE;
        Optional<Stored> found = find(view, resource.uid());
        if (found.isEmpty() && recorded && !resourceStands(view)) return DELETING;
        return write(resource, found)
                .ifRefused(error -> Step.IDLE)
                .onAnswers(answers -> Step.begin()
                        .edit(status -> status.orphanMarker = answers.refused().isEmpty() ? true : null)
                        .then(found.isPresent() || resourceStands(view) ? Step.IDLE : DELETING));
    }

    /** For a step that is not safe without the marker, if the set is the resource's. */
    public static Step require(View view) {
        LiveSet set = view.set();
        Stored resource = view.resource();
        if (set == null || !set.ownedBy(resource.uid())) return Step.IDLE;
        return write(resource, find(view, resource.uid())).edit(status -> status.orphanMarker = true);
    }

    private static Step write(Stored resource, Optional<Stored> found) {
        // A foreground deletion then keeps its finalizer until the orphan marker has gone.
        ArrayNode owners = Json.array(Stream.of(Ownership.reference(resource).put("blockOwnerDeletion", true)));
        if (found.isPresent())
            return found.get().owners().stream().allMatch(owner -> owner.has("blockOwnerDeletion"))
                    ? Step.IDLE
                    : Step.begin().write(Target.metadata(Kind.REVISION, found.get(), "ownerReferences", owners));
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
        return Step.begin().write(Target.created(Kind.REVISION, marker));
    }

    /** Whether the deletion is a background or a foreground one. In doubt it is neither. */
    static boolean showsCascade(View view) {
        Stored resource = view.resource();
        LiveSet set = view.set();
        if (resource.finalizers().contains("orphan")) return false;
        if (resource.finalizers().contains("foregroundDeletion")) return true;
        Optional<Stored> marker = find(view, resource.uid());
        if (marker.filter(found -> !found.ownedBy(resource.uid())).isPresent()) return false;
        return set == null || set.ownedBy(resource.uid()) || (marker.isEmpty() && view.status().orphanMarker != null);
    }

    /** That of the SteadySet with this UID. */
    static Step remove(View view, String uid) {
        return Step.later(() -> Step.begin()
                .write(find(view, uid).map(marker -> Target.absent(Kind.REVISION, marker)).stream()
                        .toList()));
    }

    private static boolean resourceStands(View view) {
        Stored resource = view.resource();
        return view.cluster()
                .get(Kind.STEADY_SET, resource.namespace(), resource.name())
                .filter(now -> now.uid().equals(resource.uid()) && !now.terminating())
                .isPresent();
    }

    private static Optional<Stored> find(View view, String uid) {
        return view.cluster().get(Kind.REVISION, view.resource().namespace(), name(uid));
    }
}
