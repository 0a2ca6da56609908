package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.Reason;
import io.steadyset.model.Problem;
import java.util.Optional;
import java.util.OptionalInt;

/** Where a drain call may go: to a declared TCP port of a pod that has a network of its own. */
public final class DrainTarget {
    private DrainTarget() {}

    public static OptionalInt port(JsonNode podSpec, JsonNode call) {
        if (podSpec.path("hostNetwork").asBoolean()) return OptionalInt.empty();
        JsonNode wanted = call.path("port");
        return InPlace.containers(podSpec)
                .flatMap(container -> container.path("ports").valueStream())
                .filter(port -> port.path("protocol").asText("TCP").equals("TCP"))
                .filter(port -> port.path("containerPort").asText().equals(wanted.asText())
                        || port.path("name").equals(wanted))
                .mapToInt(port -> port.path("containerPort").asInt())
                .findFirst();
    }

    /** Said as soon as it is written, not when a pod is first to be stopped. */
    static Optional<Problem> problem(DrainOptions drain, JsonNode podSpec) {
        if (podSpec.path("hostNetwork").asBoolean()) {
            return Optional.of(Problem.of(
                    Reason.InvalidSpec,
                    "drain",
                    "the pods are on the host network, where a call could reach the node's own services",
                    "Remove hostNetwork or drain."));
        }
        return DrainOptions.CALLS.stream()
                .filter(name -> drain.call(name).isObject()
                        && port(podSpec, drain.call(name)).isEmpty())
                .findFirst()
                .map(name -> Problem.of(
                        Reason.InvalidSpec,
                        "drain." + name + ".port",
                        "no container declares the TCP port "
                                + drain.call(name).path("port").asText(),
                        "Add it to the container's ports."));
    }
}
