package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The order of each operation's writes, as {@code write-order.yaml} has it. Crash safety rests on that order, and a
 * sweep of faults compares the code only with itself.
 */
final class WriteOrder {
    private static final JsonNode PINNED =
            Manifests.yaml(Programs.unchecked(() -> Files.readString(Path.of("src/test/resources/write-order.yaml"))));

    private WriteOrder() {}

    /** A write may come again after a conflict, and some are needed only when the operator is ahead of a controller. */
    static void assertPinned(Operation operation, List<ApiProxy.Request> requests) {
        List<String> writes = requests.stream()
                .filter(request -> !request.dryRun() && !request.path().endsWith("/status"))
                .map(WriteOrder::describe)
                .toList();
        List<String> pinned = Json.texts(PINNED.path("operations").path(operation.name()));
        assertThat(pinned).as("%s has pinned writes", operation).isNotEmpty();
        assertThat(writes).as("the writes of %s", operation).containsSubsequence(pinned);
        List<String> unpinned =
                writes.stream().filter(write -> !pinned.contains(write)).toList();
        assertThat(unpinned)
                .as("further writes of %s", operation)
                .allMatch(write -> Json.texts(PINNED.path("sometimes")).stream().anyMatch(write::matches));
    }

    static boolean isHoldsLabel(ApiProxy.Request request) {
        Set<String> labels = Json.keys(Json.parseOrEmpty(request.body()).at("/metadata/labels"));
        return request.method().equals("PATCH")
                && Stream.of(ControllerHold.values()).anyMatch(hold -> labels.equals(Set.of(hold.label)));
    }

    /** The method, the object, and for a patch of metadata the fields that it sets. */
    private static String describe(ApiProxy.Request request) {
        String object = request.path()
                .replaceFirst(".*/namespaces/[^/]+/", "")
                .replaceFirst("(controllerrevisions|statefulsetchanges|jobs)/.*", "$1");
        JsonNode metadata = Json.parseOrEmpty(request.body()).path("metadata");
        if (isHoldsLabel(request)) return request.method() + " " + object + " held";
        Set<String> fields = request.method().equals("PATCH")
                ? Json.keys(Json.copy(metadata).without(List.of("uid", "resourceVersion")))
                : Set.of();
        return (request.method() + " " + object + " " + String.join(" ", fields)).strip();
    }
}
