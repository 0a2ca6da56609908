package io.steadyset.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Keys;
import io.steadyset.cli.output.Screen;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code status} without a name: a line for each set, with the resource of ours that has most to say of it. */
record Overview(List<Stored> sets, List<Stored> resources) {
    List<String> lines() {
        Map<String, LiveSet> live = sets.stream()
                .collect(Collectors.toMap(set -> set.namespace() + "/" + set.name(), set -> new LiveSet(set.json())));
        Map<List<Object>, List<Stored>> completed = resources.stream()
                .filter(resource -> resource.isTrue("Complete"))
                .collect(Collectors.groupingBy(Overview::subject));
        Map<String, List<Stored>> ours = resources.stream()
                .filter(resource -> !is(resource, Kind.AUTOSCALER)
                        && !is(resource, Kind.POLICY)
                        && !resource.isTrue("Complete")
                        && !wasMadeGood(resource, completed))
                .collect(Collectors.groupingBy(resource -> resource.namespace() + "/"
                        + resource.spec().path("statefulSetName").asText(resource.name())));
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("NAMESPACE", "NAME", "THROUGH", "READY", "PHASE", "REASON")));
        Stream.concat(live.keySet().stream(), ours.keySet().stream())
                .distinct()
                .sorted()
                .forEach(key -> rows.add(row(key, live.get(key), ours.getOrDefault(key, List.of()))));
        return rows.size() == 1 ? List.of("No StatefulSets.") : Screen.table(rows);
    }

    /** Whether it has failed, and a later one that asked for the same has succeeded. */
    private static boolean wasMadeGood(Stored resource, Map<List<Object>, List<Stored>> completed) {
        return resource.isTrue("Failed")
                && completed.getOrDefault(subject(resource), List.of()).stream()
                        .anyMatch(later -> later.created().isAfter(resource.created()));
    }

    private static List<Object> subject(Stored resource) {
        JsonNode spec = resource.spec();
        return List.of(
                resource.json().path("kind"),
                resource.namespace(),
                spec.path("statefulSetName"),
                spec.path("volume"),
                spec.path("ordinals"),
                spec.path("source"),
                Json.keys(spec.path("patch")),
                Json.keys(spec.path("storage")));
    }

    private static List<String> row(String key, @Nullable LiveSet set, List<Stored> resources) {
        Optional<Stored> telling = resources.stream()
                .max(Comparator.comparing((Stored resource) -> !resource.isTrue("Ready"))
                        .thenComparing(resource -> !resource.isTrue("Failed"))
                        .thenComparing(ApproveCommand::awaits)
                        .thenComparing(Stored::created));
        String through = resources.stream().anyMatch(resource -> is(resource, Kind.STEADY_SET))
                ? "SteadySet"
                : set == null || !set.optedIn()
                        ? "-"
                        : !set.annotation(Keys.POLICY).isEmpty() ? "policy" : set.consents() ? "label" : "namespace";
        return List.of(
                key.substring(0, key.indexOf('/')),
                key.substring(key.indexOf('/') + 1),
                through,
                set == null
                        ? "absent"
                        : set.count("readyReplicas") + "/" + set.setSpec().replicas(),
                telling.map(resource -> resource.status().path("phase").asText("Unknown"))
                        .orElse("-"),
                telling.map(resource -> resource.anyCondition("Ready")
                                        .path("reason")
                                        .asText()
                                + (is(resource, Kind.STEADY_SET)
                                        ? ""
                                        : " (" + resource.json().path("kind").asText() + " " + resource.name() + ")"))
                        .orElse("-"));
    }

    private static boolean is(Stored resource, Kind kind) {
        return resource.json().path("kind").asText().equals(kind.title());
    }
}
