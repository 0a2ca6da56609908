package io.steadyset.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Hook;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Where a hook may go: to a declared TCP port of a pod that has a network of its own, or into the image of a container. */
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

    /** The container in whose image a command runs. */
    public static Optional<JsonNode> container(JsonNode podSpec, Hook hook) {
        String name = requireNonNullElse(
                hook.container(), podSpec.at("/containers/0/name").asText());
        return PodSpecs.containers(podSpec)
                .filter(container -> container.path("name").asText().equals(name))
                .findFirst();
    }

    /** Fills in the variables of an HTTP call's path, headers and body. */
    public static String expanded(String text, Pod pod) {
        return text.replace("$(POD_NAME)", pod.name()).replace("$(POD_IP)", pod.address());
    }

    /** Said as soon as it is written, not when a pod is first to be stopped. */
    public static Optional<Problem> problem(Options options, JsonNode podSpec) {
        return problem(options.restarts().hooks(), podSpec)
                .or(() -> options.drain() == null
                        ? Optional.empty()
                        : problem(options.drain().hooks(), podSpec));
    }

    /** @param hooks by their fields */
    public static Optional<Problem> problem(Map<String, Hook> hooks, JsonNode podSpec) {
        return hooks.entrySet().stream()
                .flatMap(hook -> problem(hook.getKey(), hook.getValue(), podSpec).stream())
                .findFirst();
    }

    private static Optional<Problem> problem(String field, Hook hook, JsonNode podSpec) {
        if (hook.runsCommand())
            return container(podSpec, hook).isPresent()
                    ? Optional.empty()
                    : invalid(
                            field + ".container",
                            "the pods have no container " + hook.container(),
                            "Correct the name.");
        if (podSpec.path("hostNetwork").asBoolean())
            return invalid(
                    field,
                    "the pods are on the host network, where a call could reach the node's own services",
                    "Use a command, or remove hostNetwork.");
        return hook.port() == null || port(podSpec, hook).isPresent()
                ? Optional.empty()
                : invalid(
                        field + ".port",
                        "no container declares the TCP port " + hook.port().asText(),
                        "Add it to the container's ports, or use a command.");
    }

    private static Optional<Problem> invalid(String field, String cause, String remedy) {
        return Optional.of(Problem.of(Reason.InvalidSpec, field, cause, remedy));
    }
}
