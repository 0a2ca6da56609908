package io.steadyset.set.disruption;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The required pod affinity, anti-affinity and topology spread of one pod. A rule that names other namespaces or label keys is not judged.
 *
 * @param others the scheduled pods of its namespace
 */
record Neighbours(Pod pod, List<Pod> others, List<Node> nodes) {
    private static final String REQUIRED = "/requiredDuringSchedulingIgnoredDuringExecution";

    static boolean matterTo(Pod pod) {
        return Stream.of(terms(pod, "podAffinity"), terms(pod, "podAntiAffinity"), spreads(pod))
                .anyMatch(rules -> rules.findAny().isPresent());
    }

    Optional<String> refusalOf(Node node) {
        if (terms(pod, "podAntiAffinity").anyMatch(term -> beside(node, term).anyMatch(other -> selects(term, other)))
                || others.stream()
                        .anyMatch(other -> terms(other, "podAntiAffinity")
                                .anyMatch(term -> selects(term, pod) && isBeside(other, node, term))))
            return Optional.of("is ruled out by pod anti-affinity");
        // The first of a group that wants to stay together may go anywhere.
        if (terms(pod, "podAffinity")
                .filter(term -> !term.has("namespaces") && !term.has("namespaceSelector"))
                .anyMatch(term -> beside(node, term).noneMatch(other -> selects(term, other))
                        && (!selects(term, pod) || others.stream().anyMatch(other -> selects(term, other)))))
            return Optional.of("is ruled out by pod affinity");
        return spreads(pod)
                .filter(rule -> skews(rule, node))
                .map(rule -> "is ruled out by its topology spread")
                .findFirst();
    }

    private boolean skews(JsonNode rule, Node node) {
        String key = rule.path("topologyKey").asText();
        Map<String, Long> counts = new HashMap<>();
        for (Node each : nodes) {
            if (each.labels().containsKey(key)
                    && (rule.path("nodeAffinityPolicy").asText().equals("Ignore") || each.suits(pod.spec()))
                    && (!rule.path("nodeTaintsPolicy").asText().equals("Honor")
                            || each.taintAgainst(pod.spec()).isEmpty()))
                counts.merge(
                        each.label(key),
                        others.stream()
                                .filter(other -> other.node().equals(each.name())
                                        && !other.terminating()
                                        && selects(rule, other))
                                .count(),
                        Long::sum);
        }
        if (!node.labels().containsKey(key)) return true;
        long least = counts.size() < rule.path("minDomains").asInt(1) ? 0 : Collections.min(counts.values());
        return counts.getOrDefault(node.label(key), 0L) + (selects(rule, pod) ? 1 : 0) - least
                > rule.path("maxSkew").asLong();
    }

    private static Stream<JsonNode> terms(Pod of, String kind) {
        return of.spec().at("/affinity/" + kind + REQUIRED).valueStream().filter(Neighbours::isJudged);
    }

    private static Stream<JsonNode> spreads(Pod of) {
        return of.spec()
                .path("topologySpreadConstraints")
                .valueStream()
                .filter(rule -> rule.path("whenUnsatisfiable").asText().equals("DoNotSchedule") && isJudged(rule));
    }

    private static boolean isJudged(JsonNode rule) {
        return !rule.has("matchLabelKeys") && !rule.has("mismatchLabelKeys");
    }

    private static boolean selects(JsonNode term, Pod other) {
        return term.has("labelSelector")
                && (term.path("namespaces").isEmpty()
                        || Json.texts(term.path("namespaces")).contains(other.namespace()))
                && new Selector(term.path("labelSelector")).matches(other.labels());
    }

    private Stream<Pod> beside(Node node, JsonNode term) {
        return others.stream().filter(other -> isBeside(other, node, term));
    }

    private boolean isBeside(Pod other, Node node, JsonNode term) {
        String key = term.path("topologyKey").asText();
        return node.labels().containsKey(key)
                && nodes.stream()
                        .anyMatch(each -> each.name().equals(other.node())
                                && each.label(key).equals(node.label(key)));
    }
}
