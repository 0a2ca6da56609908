package io.steadyset.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import java.util.List;
import java.util.stream.Stream;

/** What the operator cannot work without in a namespace that it watches. A test holds it equal to the shipped role. */
public final class Permissions {
    /** @param resource with its subresource, if any, after a slash */
    public record Rule(String group, String resource, String verb) {
        @Override
        public String toString() {
            return verb + " " + resource + (group.isEmpty() ? "" : "." + group);
        }
    }

    public static final List<Rule> WORKLOADS = Stream.of(
                    rules(Keys.GROUP, "steadysets", "get list watch patch"),
                    rules(Keys.GROUP, "steadysets/status", "patch"),
                    rules(Keys.GROUP, "steadysets/finalizers", "update"),
                    rules("", "namespaces", "get"),
                    rules(Keys.GROUP, "statefulsetchanges", "get list watch create patch delete"),
                    rules(Keys.GROUP, "statefulsetchanges/status", "patch"),
                    rules(Keys.GROUP, "volumemigrations", "get list watch patch"),
                    rules(Keys.GROUP, "volumemigrations/status", "patch"),
                    rules(Keys.GROUP, "volumeautoscalers", "get list watch"),
                    rules(Keys.GROUP, "volumeautoscalers/status", "patch"),
                    rules(Keys.GROUP, "statefulsetpolicies", "get list watch"),
                    rules(Keys.GROUP, "statefulsetpolicies/status", "patch"),
                    rules("apps", "statefulsets", "get list watch create update patch delete"),
                    rules("apps", "controllerrevisions", "get list watch create patch delete"),
                    rules("", "pods", "get list watch patch delete"),
                    rules("", "pods/log", "get"),
                    rules("", "pods/resize", "patch"),
                    rules("", "pods/eviction", "create"),
                    rules("", "persistentvolumeclaims", "get list watch patch delete"),
                    rules("", "services", "get list watch create update patch delete"),
                    rules("", "events", "create list"))
            .flatMap(List::stream)
            .toList();

    /** Optional: for recreating a set whose owner reference has blockOwnerDeletion. */
    public static final Rule FINALIZERS = new Rule("*", "*/finalizers", "update");

    public static final List<Rule> LEASE = rules("coordination.k8s.io", "leases", "get create update patch");

    private Permissions() {}

    /** @param name of the one object that they are needed for; else empty */
    public static List<Rule> missing(Api api, String namespace, String name, List<Rule> needed) {
        return needed.stream()
                .filter(rule -> !allowed(api, namespace, name, rule))
                .toList();
    }

    private static boolean allowed(Api api, String namespace, String name, Rule rule) {
        String[] resource = rule.resource().split("/", 2);
        ObjectNode review = Json.object();
        review.withObject("/spec/resourceAttributes")
                .put("namespace", namespace)
                .put("group", rule.group())
                .put("verb", rule.verb())
                .put("name", name)
                .put("resource", resource[0])
                .put("subresource", resource.length > 1 ? resource[1] : "");
        return api.allows(review);
    }

    private static List<Rule> rules(String group, String resource, String verbs) {
        return Stream.of(verbs.split(" "))
                .map(verb -> new Rule(group, resource, verb))
                .toList();
    }
}
