package io.steadyset.operation.recreation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.RecreationStatus.Relabel;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.kube.Observer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pods, revisions and claims that pass from the old set to the new one. */
record Orphans(Observer observer, String namespace, Snapshot snapshot, SetSpec old) {

    /** The garbage collector misses references that it has not seen yet, and would later delete their bearers. */
    void stripReferencesTo(String uid) {
        forEachOwnedBy(
                uid,
                (kind, object) -> Dependents.write(
                        observer.api(),
                        Target.metadata(kind, object, "ownerReferences", object.ownersWithout(Set.of(uid)))));
    }

    /** The garbage collector would try a refused patch for ever, with the set terminating. A pod's new status is no conflict here. */
    void dryRunOrphaning(String uid) {
        forEachOwnedBy(
                uid,
                (kind, object) -> observer.api()
                        .dryRun(Target.metadata(
                                kind,
                                object,
                                Json.object().set("ownerReferences", object.ownersWithout(Set.of(uid))))));
    }

    private void forEachOwnedBy(String uid, BiConsumer<Kind, Stored> action) {
        dependents()
                .forEach((kind, objects) -> objects.stream()
                        .filter(object -> object.ownedBy(uid))
                        .forEach(object -> action.accept(kind, object)));
    }

    /** Whether the set still has its pods and revisions, as after a delete that orphans nothing. */
    boolean allReferTo(String uid) {
        return Stream.<Stored>concat(snapshot.standingPods(), revisions()).allMatch(object -> object.ownedBy(uid));
    }

    private Map<Kind, List<? extends Stored>> dependents() {
        return Map.of(
                Kind.POD,
                snapshot.pods(),
                Kind.CLAIM,
                snapshot.claims(),
                Kind.REVISION,
                observer.revisions(namespace, old.selector()));
    }

    private Stream<Stored> revisions() {
        return observer.revisions(namespace, old.selector()).stream()
                .filter(revision -> Ordinals.isRevisionOf(snapshot.name(), revision.name()));
    }

    /** Gives them the labels by which the new set will find them. With no set there, none is released for it. */
    void relabel(Api api, @Nullable Relabel relabel, Selector next) {
        if (relabel == null) return;
        List<Stored> services =
                relabel.pods().valueStream().anyMatch(JsonNode::isNull) ? observer.services(namespace) : List.of();
        snapshot.standingPods().forEach(pod -> label(api, Kind.POD, pod, sparing(services, pod, relabel.pods(), next)));
        revisions().forEach(revision -> label(api, Kind.REVISION, revision, relabel.pods()));
        snapshot.claimsOf(old).forEach(claim -> label(api, Kind.CLAIM, claim, relabel.claims()));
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

    private static void label(Api api, Kind kind, Stored object, ObjectNode labels) {
        if (Json.patched(object.metadata().path("labels"), labels)
                .equals(object.metadata().path("labels"))) return;
        Dependents.write(api, Target.metadata(kind, object, Json.object().set("labels", labels)));
    }
}
