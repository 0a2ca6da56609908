package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How an object is marked as a SteadySet's, and unmarked again. */
public final class Ownership {
    private static final List<String> BOOKKEEPING = List.of(
            "kubectl.kubernetes.io/last-applied-configuration",
            "applyset.kubernetes.io/",
            "meta.helm.sh/",
            "helm.sh/",
            "argocd.argoproj.io/",
            Keys.GROUP + "/");

    private Ownership() {}

    public static boolean owns(Stored resource, Stored object) {
        return !resource.uid().isEmpty()
                && (object.label(Keys.OWNER).equals(resource.uid()) || object.ownedBy(resource.uid()));
    }

    /** @param reference whether the garbage collector may delete the object with the resource */
    public static void mark(ObjectNode object, Stored resource, boolean reference) {
        object.withObject("/metadata/labels").put(Keys.OWNER, resource.uid());
        Stored stored = new Stored.Any(object);
        if (reference == stored.ownedBy(resource.uid())) return;
        ArrayNode owners = stored.ownersWithout(Set.of(resource.uid()));
        if (reference) {
            owners.addObject()
                    .put("apiVersion", Keys.API_VERSION)
                    .put("kind", "SteadySet")
                    .put("name", resource.name())
                    .put("uid", resource.uid())
                    .put("controller", true);
        }
        Json.putUnlessEmpty(object.withObject("/metadata"), "ownerReferences", owners);
    }

    /** The same on a copy. */
    public static ObjectNode marked(Stored object, Stored resource, boolean reference) {
        ObjectNode copy = object.json().deepCopy();
        mark(copy, resource, reference);
        return copy;
    }

    /**
     * A copy of a plain StatefulSet that the planner takes for the resource's own, with its template as
     * its last writer left it. For previews only.
     */
    public static LiveSet asIfOwned(LiveSet set, Stored resource) {
        ObjectNode copy = marked(set, resource, false);
        JsonNode written = Json.parseOrEmpty(set.annotation("kubectl.kubernetes.io/last-applied-configuration"))
                .at("/spec/template");
        // With no digests in the outline, each annotation in the manifest wins, as it does in an apply.
        new Applied(Json.object()
                        .set(
                                "template",
                                TemplateMerge.keysOf(
                                        written.isObject()
                                                ? written
                                                : set.setSpec().template())))
                .writeTo(copy);
        return new LiveSet(copy);
    }

    /** A copy of the object with nothing of ours on it. */
    public static ObjectNode released(Stored object, Stored resource) {
        ObjectNode copy = marked(object, resource, false);
        copy.withObject("/metadata/labels").remove(Keys.OWNER);
        copy.withObject("/metadata/annotations").remove(Keys.APPLIED);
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
