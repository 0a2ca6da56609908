package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetStatus.Origin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How an object is marked as a SteadySet's, and unmarked again. */
public final class Ownership {
    private static final List<String> BOOKKEEPING = List.of(
            "kubectl.kubernetes.io/last-applied-configuration",
            "applyset.kubernetes.io/",
            "meta.helm.sh/",
            "helm.sh/",
            "argocd.argoproj.io/",
            Keys.GROUP + "/");

    /** The annotations by which kubectl, Helm and Argo CD know the objects that they have applied. */
    public static final List<String> APPLIERS_MARKS = List.of(
            "kubectl.kubernetes.io/last-applied-configuration",
            "meta.helm.sh/release-name",
            "argocd.argoproj.io/tracking-id");

    private Ownership() {}

    /** A backup keeps no UIDs, so what is marked for an earlier SteadySet of this name is this one's too. */
    public static boolean owns(Stored resource, Stored object) {
        String owner = object.label(Keys.OWNER);
        return (!resource.uid().isEmpty() && (owner.equals(resource.uid()) || object.ownedBy(resource.uid())))
                || (!owner.isEmpty() && origin(resource, object).isPresent());
    }

    /** The origin that an object records for a SteadySet of this name. */
    public static Optional<Origin> origin(Stored resource, Stored object) {
        return Stream.of(Origin.values())
                .filter(origin -> object.annotation(Keys.ORIGIN).equals(text(resource, origin)))
                .findFirst();
    }

    /** The value of {@link Keys#ORIGIN}. */
    public static String text(Stored resource, Origin origin) {
        return resource.name() + "/" + origin;
    }

    /**
     * Gives the object two owners. The SteadySet is for tools that show a tree. The Namespace keeps the garbage
     * collector from deleting the object with the SteadySet, so that only the operator does, and after the drain.
     *
     * @param namespaceUid null in a preview, which leaves the references as they are
     */
    public static void mark(ObjectNode object, Stored resource, Origin origin, @Nullable String namespaceUid) {
        object.withObject("/metadata/labels").put(Keys.OWNER, resource.uid());
        object.withObject("/metadata/annotations").put(Keys.ORIGIN, text(resource, origin));
        Stored stored = new Stored.Any(object);
        if (namespaceUid == null || (stored.ownedBy(resource.uid()) && stored.ownedBy(namespaceUid))) return;
        ArrayNode owners = Json.array(otherOwners(resource, stored).stream()).add(reference(resource));
        owners.addObject()
                .put("apiVersion", "v1")
                .put("kind", "Namespace")
                .put("name", resource.namespace())
                .put("uid", namespaceUid);
        object.withObject("/metadata").set("ownerReferences", owners);
    }

    public static ObjectNode reference(Stored resource) {
        return Json.object()
                .put("apiVersion", Keys.API_VERSION)
                .put("kind", "SteadySet")
                .put("name", resource.name())
                .put("uid", resource.uid())
                .put("controller", true);
    }

    /** The object's owners, less the two that a SteadySet of this name gives it. */
    public static List<JsonNode> otherOwners(Stored resource, Stored object) {
        return object.owners().stream()
                .filter(owner -> !owner.path("kind").asText().equals("Namespace"))
                .filter(owner -> !owner.path("kind").asText().equals("SteadySet")
                        || !owner.path("name").asText().equals(resource.name()))
                .toList();
    }

    /** Whether Helm, Argo CD or kubectl has applied a StatefulSet of this name. A SteadySet passes none of these marks on. */
    public static boolean isInstalledByAnother(Stored set) {
        return APPLIERS_MARKS.stream().anyMatch(key -> !set.annotation(key).isEmpty())
                || new LiveSet(set.json()).applier().isPresent();
    }

    /** The kind and name of whatever else manages this StatefulSet. */
    public static Optional<String> otherOwner(Stored set) {
        return otherOwners(set, set).stream()
                .findFirst()
                .map(owner ->
                        owner.path("kind").asText() + " " + owner.path("name").asText());
    }

    /** A copy of the object with nothing of ours on it. */
    public static ObjectNode released(Stored object, Stored resource) {
        ObjectNode copy = object.json().deepCopy();
        Json.putUnlessEmpty(
                copy.withObject("/metadata"), "ownerReferences", Json.array(otherOwners(resource, object).stream()));
        copy.withObject("/metadata/labels").remove(Keys.OWNER);
        copy.withObject("/metadata/annotations").remove(List.of(Keys.APPLIED, Keys.ORIGIN));
        return copy;
    }

    /** The resource's labels or annotations, less those by which other tools would claim the StatefulSet. */
    public static Map<String, String> inherited(Stored resource, String map) {
        Map<String, String> values = Json.strings(resource.metadata().path(map));
        values.keySet().removeIf(key -> BOOKKEEPING.stream().anyMatch(key::startsWith));
        values.remove("app.kubernetes.io/managed-by", "Helm");
        return values;
    }

    /**
     * The labels of an object that we create for a set. They are the set's, so that the instance that handles the set handles
     * it too; but not the one by which Argo CD would prune it.
     */
    public static ObjectNode companionLabels(Stored set) {
        return Json.copy(Json.tree(inherited(set, "labels")))
                .put(Keys.STATEFUL_SET, set.name())
                .without("app.kubernetes.io/instance");
    }
}
