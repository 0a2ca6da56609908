package io.steadyset.model;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.DrainOptions;
import io.steadyset.api.Hook;
import io.steadyset.api.Reason;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a call to a pod may go: to a declared TCP port of a pod that has a network of its own. */
public final class HookTarget {
    private HookTarget() {}

    public static OptionalInt port(JsonNode podSpec, Hook hook) {
        if (podSpec.path("hostNetwork").asBoolean()) return OptionalInt.empty();
        JsonNode wanted = requireNonNullElseGet(hook.port(), Json::object);
        return PodSpecs.containers(podSpec)
                .flatMap(container -> container.path("ports").valueStream())
                .filter(port -> port.path("protocol").asText("TCP").equals("TCP"))
                .filter(port -> port.path("containerPort").asText().equals(wanted.asText())
                        || port.path("name").equals(wanted))
                .mapToInt(port -> port.path("containerPort").asInt())
                .findFirst();
    }

    /** Said as soon as it is written, not when a pod is first to be stopped. */
    public static Optional<Problem> problem(DrainOptions drain, JsonNode podSpec) {
        if (podSpec.path("hostNetwork").asBoolean()) {
            return Optional.of(Problem.of(
                    Reason.InvalidSpec,
                    "drain",
                    "the pods are on the host network, where a call could reach the node's own services",
                    "Remove hostNetwork or drain."));
        }
        Map<String, @Nullable Hook> hooks = new LinkedHashMap<>();
        hooks.put("start", drain.start());
        hooks.put("check", drain.check());
        hooks.put("cancel", drain.cancel());
        return hooks.keySet().stream()
                .flatMap(name -> Stream.ofNullable(hooks.get(name))
                        .filter(hook -> port(podSpec, hook).isEmpty())
                        .map(hook -> Problem.of(
                                Reason.InvalidSpec,
                                "drain." + name + ".port",
                                "no container declares the TCP port "
                                        + requireNonNullElseGet(hook.port(), Json::object)
                                                .asText(),
                                "Add it to the container's ports.")))
                .findFirst();
    }
}
