package io.steadyset.autoscaling.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.job.HelperJob;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Reading;
import io.steadyset.model.WatchedClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads usage from the logs of an autoscaler's Jobs. That goes through the API server, so no credential of ours reaches a node. */
record JobLogs(Api api) {

    /** By {@link Reading#key}. A claim whose Job does not run is left out. */
    Map<String, Reading> read(String node, List<WatchedClaim> claims) {
        Map<String, Reading> readings = new HashMap<>();
        claims.stream()
                .distinct()
                .collect(Collectors.groupingBy(WatchedClaim::namespace))
                .forEach((namespace, wanted) -> {
                    JsonNode pods =
                            api.read(Kind.POD.path(namespace) + "?labelSelector=" + Names.encode(Keys.USAGE_PROBE)
                                    + "&fieldSelector=" + Names.encode("spec.nodeName=" + node));
                    pods.path("items")
                            .valueStream()
                            .map(item -> new Pod((ObjectNode) item))
                            .filter(Pod::running)
                            .forEach(pod -> wanted.stream()
                                    .filter(claim ->
                                            claim.uid().equals(pod.label(Keys.USAGE_PROBE)) && pod.mounts(claim.name()))
                                    .findFirst()
                                    .ifPresent(claim -> parse(api.log(pod, HelperJob.MEASURE, 1, 1024))
                                            .ifPresent(reading -> readings.merge(
                                                    Reading.key(namespace, claim.name()), reading, Reading::later))));
                });
        return readings;
    }

    private static Optional<Reading> parse(String line) {
        JsonNode stats = Json.parseOrEmpty(line);
        try {
            return Reading.of(stats, Instant.parse(stats.path("time").asText()), Duration.ZERO, false);
        } catch (java.time.DateTimeException none) {
            return Optional.empty();
        }
    }
}
