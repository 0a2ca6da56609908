package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the spec of a pod or of a pod template. */
public final class PodSpecs {
    private static final Pattern COMPUTE =
            Pattern.compile("(?:(requests|limits)\\.)?(cpu|memory|ephemeral-storage|hugepages-.+|(?<=\\.).+/.+)");

    private PodSpecs() {}

    public static Stream<JsonNode> containers(JsonNode podSpec) {
        return Stream.of("initContainers", "containers")
                .flatMap(list -> podSpec.path(list).valueStream());
    }

    /** What a pod takes of a resource, by its name in a ResourceQuota. */
    public static BigDecimal usage(JsonNode pod, String resource) {
        if (Set.of("pods", "count/pods").contains(resource)) return BigDecimal.ONE;
        Matcher compute = COMPUTE.matcher(resource);
        if (!compute.matches()) return BigDecimal.ZERO;
        Function<JsonNode, BigDecimal> of = container -> {
            JsonNode limit = container.at("/resources/limits").path(compute.group(2));
            JsonNode request = container.at("/resources/requests").path(compute.group(2));
            return Size.of("limits".equals(compute.group(1)) || request.isMissingNode() ? limit : request)
                    .amount();
        };
        BigDecimal running = Stream.concat(
                        pod.path("containers").valueStream(),
                        pod.path("initContainers").valueStream().filter(container -> container.has("restartPolicy")))
                .map(of)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return pod.path("initContainers").valueStream().map(of).reduce(running, BigDecimal::max);
    }
}
