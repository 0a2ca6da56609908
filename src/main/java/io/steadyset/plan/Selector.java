package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A label selector. */
public record Selector(JsonNode json) {

    public Map<String, String> matchLabels() {
        return Json.strings(json.path("matchLabels"));
    }

    public boolean matches(Map<String, String> labels) {
        return labels.entrySet().containsAll(matchLabels().entrySet())
                && expressions().allMatch(expression -> {
                    String value = labels.get(expression.path("key").asText());
                    boolean listed = value != null
                            && Json.texts(expression.path("values")).contains(value);
                    return switch (expression.path("operator").asText()) {
                        case "In" -> listed;
                        case "NotIn" -> !listed;
                        case "Exists" -> value != null;
                        default -> value == null;
                    };
                });
    }

    /** The StatefulSet controller puts these labels on each claim that it creates. */
    public boolean labelled(Claim claim) {
        return !matchLabels().isEmpty()
                && claim.labels().entrySet().containsAll(matchLabels().entrySet());
    }

    /** The nearest that a Service can say: of the given labels, those that this selector names. */
    public Map<String, String> forService(Map<String, String> podLabels) {
        Map<String, String> labels = new TreeMap<>(podLabels);
        Set<String> named = new HashSet<>(matchLabels().keySet());
        expressions().forEach(expression -> named.add(expression.path("key").asText()));
        labels.keySet().retainAll(named);
        return labels.isEmpty() ? podLabels : labels;
    }

    /** The form that list requests and the scale subresource take. */
    public String query() {
        return Stream.concat(
                        matchLabels().entrySet().stream().map(label -> label.getKey() + "=" + label.getValue()),
                        expressions().map(expression -> {
                            String key = expression.path("key").asText();
                            String values = String.join(",", Json.texts(expression.path("values")));
                            return switch (expression.path("operator").asText()) {
                                case "In" -> key + " in (" + values + ")";
                                case "NotIn" -> key + " notin (" + values + ")";
                                case "Exists" -> key;
                                default -> "!" + key;
                            };
                        }))
                .collect(Collectors.joining(","));
    }

    private Stream<JsonNode> expressions() {
        return json.path("matchExpressions").valueStream();
    }
}
