package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;

/** Reads the spec of a pod or of a pod template. */
public final class PodSpecs {
    private PodSpecs() {}

    public static Stream<JsonNode> containers(JsonNode podSpec) {
        return Stream.of("initContainers", "containers")
                .flatMap(list -> podSpec.path(list).valueStream());
    }
}
