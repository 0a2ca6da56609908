package io.steadyset.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A label selector. */
public record Selector(JsonNode json) {

    private static final Pattern REQUIREMENT = Pattern.compile(
            "\\s*(!?)\\s*([^\\s,=!()<>]+)\\s*(?:(!=|==?)\\s*([^\\s,]*)|(in|notin)\\s*\\(([^)]*)\\))?\\s*(?:,|$)");

    /** The reverse of {@link #query}, for text that the API server has accepted. */
    public static Selector parse(String query) {
        ObjectNode selector = Json.object();
        REQUIREMENT.matcher(query).results().forEach(found -> {
            ObjectNode expression =
                    selector.withArrayProperty("matchExpressions").addObject().put("key", found.group(2));
            String operator = requireNonNullElse(found.group(3), requireNonNullElse(found.group(5), found.group(1)));
            expression.put(
                    "operator",
                    switch (operator) {
                        case "" -> "Exists";
                        case "!" -> "DoesNotExist";
                        case "!=", "notin" -> "NotIn";
                        default -> "In";
                    });
            String values = requireNonNullElse(found.group(4), requireNonNullElse(found.group(6), ""));
            expression.set(
                    "values",
                    Json.tree(
                            Stream.of(values.split(",", -1)).map(String::strip).toList()));
        });
        return new Selector(selector);
    }

    /** Whether a Service selects a pod with these labels. A Service with no selector selects no pod. */
    public static boolean serves(Stored service, Map<String, String> labels) {
        Map<String, String> selector = Json.strings(service.spec().path("selector"));
        return !selector.isEmpty() && labels.entrySet().containsAll(selector.entrySet());
    }

    /** The labels that it looks at. */
    public Set<String> keys() {
        Set<String> named = new HashSet<>(matchLabels().keySet());
        expressions().forEach(expression -> named.add(expression.path("key").asText()));
        return named;
    }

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
        labels.keySet().retainAll(keys());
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
