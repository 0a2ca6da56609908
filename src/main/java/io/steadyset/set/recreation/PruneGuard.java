package io.steadyset.set.recreation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.Observer;
import io.steadyset.set.plan.Pruning;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps Argo CD from pruning during a recreate. Where Argo CD tracks by label, an object that has the label and no
 * owner looks as if it had left Git.
 */
record PruneGuard(Cluster cluster, LiveSet set) {
    private static final List<String> TRACKING = List.of("app.kubernetes.io/instance", "argocd.argoproj.io/instance");

    static boolean isNeeded(Snapshot snapshot) {
        return Stream.<Stored>concat(snapshot.pods().stream(), snapshot.claims().stream())
                .anyMatch(PruneGuard::isTracked);
    }

    private static boolean isTracked(Stored object) {
        return TRACKING.stream().anyMatch(object.labels()::containsKey);
    }

    List<Write> raise() {
        return annotate(
                object -> isTracked(object) && !isGuarded(object),
                object -> Json.object()
                        .put(Pruning.ARGO_CD.annotation, Pruning.ARGO_CD.keeping(object))
                        .put(Keys.SYNC_OPTIONS, object.annotation(Pruning.ARGO_CD.annotation)));
    }

    List<Write> lower() {
        return annotate(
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

    private List<Write> annotate(Predicate<Stored> which, Function<Stored, ObjectNode> annotations) {
        Snapshot snapshot = new Observer(cluster).podsAndClaims(set);
        String labels = set.setSpec().selector().query();
        // By label too, for those of a claim template that the recreate has removed.
        Stream<Claim> claims = Stream.concat(
                        snapshot.claimsOf(set.setSpec()).stream(),
                        cluster.list(Kind.CLAIM, set.namespace(), labels).stream()
                                .map(Claim::new)
                                .filter(claim -> Ordinals.stem(claim.name()).endsWith("-" + set.name())))
                .distinct();
        Stream<Stored> revisions = cluster.findAll(Kind.REVISION, set.namespace(), labels).stream()
                .filter(revision -> Ordinals.isRevisionOf(set.name(), revision.name()));
        BiFunction<Kind, Stream<? extends Stored>, Stream<Write>> patches = (kind, objects) -> objects.filter(which)
                .map(object ->
                        Write.metadata(kind, object, Json.object().set("annotations", annotations.apply(object))));
        return Stream.of(
                        patches.apply(Kind.CLAIM, claims),
                        patches.apply(Kind.POD, snapshot.pods().stream()),
                        patches.apply(Kind.REVISION, revisions))
                .flatMap(Function.identity())
                .toList();
    }
}
