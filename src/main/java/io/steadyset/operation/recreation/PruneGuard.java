package io.steadyset.operation.recreation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Observer;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.plan.Pruning;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where Argo CD tracks by label, it takes a pod, claim or revision that has the label and no owner for one that has left Git. */
record PruneGuard(Observer observer, LiveSet set) {
    private static final List<String> TRACKING = List.of("app.kubernetes.io/instance", "argocd.argoproj.io/instance");

    static boolean isNeeded(Snapshot snapshot) {
        return Stream.<Stored>concat(snapshot.pods().stream(), snapshot.claims().stream())
                .anyMatch(PruneGuard::isTracked);
    }

    private static boolean isTracked(Stored object) {
        return TRACKING.stream().anyMatch(object.labels()::containsKey);
    }

    void raise() {
        annotate(
                object -> isTracked(object) && !isGuarded(object),
                object -> Json.object()
                        .put(Pruning.ARGO_CD.annotation, Pruning.ARGO_CD.keeping(object))
                        .put(Keys.SYNC_OPTIONS, object.annotation(Pruning.ARGO_CD.annotation)));
    }

    void lower() {
        annotate(
                PruneGuard::isGuarded,
                object -> Json.object()
                        .put(
                                Pruning.ARGO_CD.annotation,
                                object.annotation(Keys.SYNC_OPTIONS).isEmpty()
                                        ? null
                                        : object.annotation(Keys.SYNC_OPTIONS))
                        .putNull(Keys.SYNC_OPTIONS));
    }

    private static boolean isGuarded(Stored object) {
        return object.metadata().path("annotations").has(Keys.SYNC_OPTIONS);
    }

    private void annotate(Predicate<Stored> which, Function<Stored, ObjectNode> annotations) {
        Snapshot snapshot = observer.podsAndClaims(set, set, List.of(set.setSpec()));
        // By label too, for those of a claim template that the recreate has removed.
        List<Claim> claims = Stream.concat(
                        snapshot.claimsOf(set.setSpec()).stream(),
                        observer
                                .api()
                                .list(
                                        Kind.CLAIM,
                                        set.namespace(),
                                        set.setSpec().selector().query())
                                .stream()
                                .map(Claim::new)
                                .filter(claim -> Ordinals.stem(claim.name()).endsWith("-" + set.name())))
                .distinct()
                .toList();
        Map<Kind, List<? extends Stored>> objects = Map.of(
                Kind.POD,
                snapshot.pods(),
                Kind.CLAIM,
                claims,
                Kind.REVISION,
                observer.revisions(set.namespace(), set.setSpec().selector()).stream()
                        .filter(revision -> Ordinals.isRevisionOf(set.name(), revision.name()))
                        .toList());
        objects.forEach((kind, list) -> list.stream()
                .filter(which)
                .forEach(object -> Dependents.write(
                        observer.api(),
                        Target.metadata(kind, object, Json.object().set("annotations", annotations.apply(object))))));
    }
}
