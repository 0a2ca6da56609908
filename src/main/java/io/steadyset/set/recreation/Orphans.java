package io.steadyset.set.recreation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.RecreationStatus.Relabel;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The pods, revisions and claims that pass from the old set to the new one. */
record Orphans(Cluster cluster, String namespace, Snapshot snapshot, SetSpec old) {

    /** The garbage collector misses references that it has not seen yet, and would later delete their bearers. */
    List<Write> withoutReferencesTo(String uid) {
        return ownedBy(
                uid,
                (kind, object) ->
                        Write.metadataIfUnchanged(kind, object, "ownerReferences", object.ownersWithout(Set.of(uid))));
    }

    /** For a dry run: the garbage collector would try a refused patch for ever, with the set terminating. They name no resource version, which a pod's status may change at any time. */
    List<Write> orphaningPatches(String uid) {
        return ownedBy(
                uid,
                (kind, object) -> Write.metadata(
                        kind, object, Json.object().set("ownerReferences", object.ownersWithout(Set.of(uid)))));
    }

    private List<Write> ownedBy(String uid, BiFunction<Kind, Stored, Write> patch) {
        Map<Kind, List<? extends Stored>> dependents =
                Map.of(Kind.POD, snapshot.pods(), Kind.CLAIM, snapshot.claims(), Kind.REVISION, selectedRevisions());
        return Stream.of(Kind.CLAIM, Kind.POD, Kind.REVISION)
                .flatMap(kind -> dependents.getOrDefault(kind, List.of()).stream()
                        .filter(object -> object.ownedBy(uid))
                        .map(object -> patch.apply(kind, object)))
                .toList();
    }

    /** Whether the set still has its pods and revisions, as after a delete that orphans nothing. */
    boolean allReferTo(String uid) {
        return Stream.<Stored>concat(snapshot.standingPods(), revisions()).allMatch(object -> object.ownedBy(uid));
    }

    private List<Stored> selectedRevisions() {
        return cluster.findAll(Kind.REVISION, namespace, old.selector().query());
    }

    private Stream<Stored> revisions() {
        return selectedRevisions().stream().filter(revision -> Ordinals.isRevisionOf(snapshot.name(), revision.name()));
    }

    /** The patches that give them the labels by which the next set will find them. */
    List<Write> relabelled(Relabel relabel, Selector next) {
        List<Stored> services = relabel.pods().valueStream().anyMatch(JsonNode::isNull)
                ? cluster.findAll(Kind.SERVICE, namespace, "")
                : List.of();
        return Stream.of(
                        snapshot.standingPods()
                                .flatMap(pod -> label(Kind.POD, pod, sparing(services, pod, relabel.pods(), next))),
                        revisions().flatMap(revision -> label(Kind.REVISION, revision, relabel.pods())),
                        snapshot.claimsOf(old).stream().flatMap(claim -> label(Kind.CLAIM, claim, relabel.claims())))
                .flatMap(Function.identity())
                .toList();
    }

    /** A label stays on a running pod if a Service selects the pod by it, and the new selector does not mind. */
    private static ObjectNode sparing(List<Stored> services, Pod pod, ObjectNode labels, Selector next) {
        ObjectNode patch = labels.deepCopy();
        services.stream()
                .filter(service -> Selector.serves(service, pod.labels()))
                .flatMap(service -> Json.keys(service.spec().path("selector")).stream())
                .filter(key -> labels.path(key).isNull() && !next.keys().contains(key))
                .forEach(patch::remove);
        return patch;
    }

    private static Stream<Write> label(Kind kind, Stored object, ObjectNode labels) {
        JsonNode present = object.metadata().path("labels");
        return Json.patched(present, labels).equals(present)
                ? Stream.empty()
                : Stream.of(Write.metadata(kind, object, Json.object().set("labels", labels)));
    }
}
