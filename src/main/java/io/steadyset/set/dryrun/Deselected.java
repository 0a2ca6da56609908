package io.steadyset.set.dryrun;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The user's own objects that select a set's pods now, and would not by the labels that an edit gives them. */
public record Deselected(Cluster cluster, LiveSet set) {
    /** Each as its kind and name. A kind that may not be listed is left out. */
    public List<String> by(SetSpec wanted) {
        JsonNode edit = Json.mergePatch(Json.tree(set.setSpec().podLabels()), Json.tree(wanted.podLabels()));
        if (edit.isEmpty() || wanted.podLabels().isEmpty()) return List.of();
        // A pod has more labels than its template, such as its role.
        List<Map<String, String>> pods = Stream.concat(
                        Stream.of(set.setSpec().podLabels()),
                        cluster
                                .list(
                                        Kind.POD,
                                        set.namespace(),
                                        set.setSpec().selector().query())
                                .stream()
                                .map(Pod::new)
                                .filter(pod -> Ordinals.stem(pod.name()).equals(set.name()))
                                .map(Pod::labels))
                .toList();
        Predicate<JsonNode> loses = json -> {
            Selector selector = new Selector(json);
            return pods.stream().anyMatch(selector::matches)
                    && pods.stream()
                            .map(labels -> Json.strings(Json.patched(Json.tree(labels), edit)))
                            .noneMatch(selector::matches);
        };
        return Stream.of(
                        named(
                                "Service",
                                Kind.SERVICE,
                                service -> !service.label(Keys.OWNER)
                                                .equals(set.metadata()
                                                        .path("labels")
                                                        .path(Keys.OWNER)
                                                        .textValue())
                                        && loses.test(Json.object()
                                                .set(
                                                        "matchLabels",
                                                        service.spec().path("selector")))),
                        named(
                                "PodDisruptionBudget",
                                Kind.BUDGET,
                                budget -> budget.label(Keys.STATEFUL_SET).isEmpty()
                                        && loses.test(budget.spec().path("selector"))),
                        named(
                                "NetworkPolicy",
                                Kind.NETWORK_POLICY,
                                policy -> podSelectors(policy).anyMatch(loses)))
                .flatMap(Function.identity())
                .toList();
    }

    /** What to tell the user of them, if there are any. */
    public static List<String> warning(List<String> objects) {
        return objects.isEmpty()
                ? List.of()
                : List.of("With their new labels the pods are no longer selected by " + Names.few(objects)
                        + ", at the latest once they restart. Change those selectors too.");
    }

    private Stream<String> named(String title, Kind kind, Predicate<Stored> which) {
        return cluster.listIfAllowed(kind, set.namespace()).stream()
                .filter(which)
                .map(object -> title + " " + object.name());
    }

    /** The pods that it applies to, and the peers in its own namespace that it lets in or out. */
    private static Stream<JsonNode> podSelectors(Stored policy) {
        Stream<JsonNode> peers = Stream.of("from", "to")
                .flatMap(side -> policy.spec().findValues(side).stream())
                .flatMap(JsonNode::valueStream);
        return Stream.concat(Stream.of(policy.spec()), peers.filter(peer -> !peer.has("namespaceSelector")))
                .map(peer -> peer.path("podSelector"));
    }
}
