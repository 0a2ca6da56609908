package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A node, as the scheduler sees it. */
public record Node(ObjectNode json) implements Stored {
    public static final String ZONE = "topology.kubernetes.io/zone";
    public static final String CORDON = "node.kubernetes.io/unschedulable";
    public static final String DRIVERS = "csi.volume.kubernetes.io/nodeid";

    /** The taints that keep new pods away. A cordon counts before its taint has come. */
    public List<JsonNode> taints() {
        List<JsonNode> taints = new ArrayList<>(spec().path("taints")
                .valueStream()
                .filter(taint -> !taint.path("effect").asText().equals("PreferNoSchedule")
                        && !taint.path("key").asText().equals(CORDON))
                .toList());
        if (spec().path("unschedulable").asBoolean())
            taints.add(0, Json.object().put("key", CORDON).put("effect", "NoSchedule"));
        return taints;
    }

    /** The key of the first taint that keeps this pod away. */
    public Optional<String> taintAgainst(JsonNode podSpec) {
        return taints().stream()
                .filter(taint ->
                        podSpec.path("tolerations").valueStream().noneMatch(toleration -> tolerates(toleration, taint)))
                .map(taint -> taint.path("key").asText())
                .findFirst();
    }

    private static boolean tolerates(JsonNode toleration, JsonNode taint) {
        return Stream.of("key", "effect")
                        .allMatch(field -> toleration.path(field).asText().isEmpty()
                                || toleration.path(field).equals(taint.path(field)))
                && (toleration.path("operator").asText().equals("Exists")
                        || toleration
                                .path("value")
                                .asText()
                                .equals(taint.path("value").asText()));
    }

    /** By the pod's {@code nodeName}, {@code nodeSelector} and required node affinity. */
    public boolean suits(JsonNode podSpec) {
        return podSpec.path("nodeName").asText(name()).equals(name())
                && labels().entrySet()
                        .containsAll(Json.strings(podSpec.path("nodeSelector")).entrySet())
                && matches(podSpec.at("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution"));
    }

    /** @param volumes PersistentVolumes */
    public boolean reaches(List<? extends Stored> volumes) {
        return volumes.stream().allMatch(volume -> matches(volume.spec().at("/nodeAffinity/required")));
    }

    /** Whether its kubelet has registered this CSI driver. */
    public boolean runs(String driver) {
        return Json.parseOrEmpty(annotation(DRIVERS)).has(driver);
    }

    /** By the class's {@code allowedTopologies}. */
    public boolean getsVolumesOf(Stored storageClass) {
        JsonNode terms = storageClass.json().path("allowedTopologies");
        return terms.isEmpty()
                || terms.valueStream()
                        .anyMatch(term -> term.path("matchLabelExpressions")
                                .valueStream()
                                .allMatch(rule -> Json.texts(rule.path("values"))
                                        .contains(label(rule.path("key").asText()))));
    }

    private boolean matches(JsonNode nodeSelector) {
        return nodeSelector.isMissingNode()
                || nodeSelector
                        .path("nodeSelectorTerms")
                        .valueStream()
                        .anyMatch(term -> !term.isEmpty()
                                && term.path("matchExpressions").valueStream().allMatch(rule -> holds(rule, labels()))
                                && term.path("matchFields")
                                        .valueStream()
                                        .allMatch(rule -> holds(rule, Map.of("metadata.name", name()))));
    }

    private static boolean holds(JsonNode rule, Map<String, String> labels) {
        String operator = rule.path("operator").asText();
        if (!Set.of("Gt", "Lt").contains(operator)) {
            ObjectNode selector = Json.object();
            selector.putArray("matchExpressions").add(rule);
            return new Selector(selector).matches(labels);
        }
        String value = labels.getOrDefault(rule.path("key").asText(), "");
        return value.matches("-?[0-9]{1,18}")
                && Long.compare(Long.parseLong(value), rule.at("/values/0").asLong())
                        == (operator.equals("Gt") ? 1 : -1);
    }
}
