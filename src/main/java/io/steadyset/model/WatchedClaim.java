package io.steadyset.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The little of a set's claim that is kept between reconciles, to poll its usage and to judge it.
 *
 * @param mount null unless a pod of the set has started with it
 * @param scaledAway whether the set neither has its ordinal nor a pod for it
 */
public record WatchedClaim(
        String namespace,
        String set,
        String name,
        String uid,
        Instant created,
        Size request,
        Size capacity,
        @Nullable Mount mount,
        boolean scaledAway) {
    public record Mount(String node, Instant since, boolean crashing) {}

    public static List<WatchedClaim> allOf(Snapshot snapshot) {
        LiveSet set = snapshot.set();
        return set == null
                ? List.of()
                : snapshot.claimsOf(set.setSpec()).stream()
                        .map(claim -> of(claim, set, snapshot))
                        .toList();
    }

    public static WatchedClaim of(Claim claim, LiveSet set, Snapshot snapshot) {
        Optional<Pod> pod = snapshot.podMounting(claim);
        return new WatchedClaim(
                claim.namespace(),
                set.name(),
                claim.name(),
                claim.uid(),
                claim.created(),
                claim.request(),
                claim.capacity(),
                pod.filter(found -> !claim.block()
                                && !found.node().isEmpty()
                                && (found.status().path("phase").asText().equals("Running")
                                        || found.restartCount() > 0))
                        .map(found -> new Mount(
                                found.node(),
                                Instant.parse(found.status()
                                        .path("startTime")
                                        .asText(found.created().toString())),
                                found.crashing()))
                        .orElse(null),
                pod.isEmpty() && !set.setSpec().hasOrdinal(claim.ordinal()));
    }

    /** Prometheus goes on giving the samples of an earlier claim of this name. A kubelet's answer is of the present, whatever its clock says. */
    public @Nullable Reading in(Map<String, Reading> readings) {
        Reading reading = readings.get(Reading.key(namespace, name));
        return reading == null || reading.lag().isZero() || reading.time().isAfter(created.plusSeconds(1))
                ? reading
                : null;
    }

    public Size size() {
        return request.max(capacity);
    }
}
