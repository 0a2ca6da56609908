package io.steadyset.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Size;
import io.steadyset.model.Stored;
import io.steadyset.set.dryrun.QuotaRoom;
import io.steadyset.step.Cluster;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The requests and limits with which a Job gets into a namespace. */
public final class JobResources {
    private static final Map<String, Size> LEAST = Map.of("cpu", Size.of("1m"), "memory", Size.of("128Mi"));

    private JobResources() {}

    /**
     * What to try, the best first: the wanted ones within the LimitRanges and the room in the quotas, the workload's own, and
     * the namespace's defaults.
     *
     * @param pods how many such pods run at once
     */
    public static List<ObjectNode> candidates(
            Cluster cluster, String namespace, JsonNode wanted, JsonNode workloads, int pods) {
        LimitRanges ranges = LimitRanges.in(cluster, namespace);
        ObjectNode within = Json.copy(wanted);
        for (Stored quota : cluster.listIfAllowed(Kind.QUOTA, namespace)) {
            if (!quota.spec().has("scopeSelector"))
                LEAST.keySet().forEach(resource -> lower(within, resource, quota, pods));
        }
        return Stream.of(ranges.fit(within), Json.copy(workloads).<ObjectNode>without("claims"), Json.object())
                .distinct()
                .toList();
    }

    private static void lower(ObjectNode resources, String resource, Stored quota, int pods) {
        for (String name : List.of("limits." + resource, "requests." + resource, resource)) {
            if (!quota.status().path("hard").has(name)) continue;
            BigDecimal room = QuotaRoom.room(quota, name).divide(BigDecimal.valueOf(pods), 3, RoundingMode.FLOOR);
            Size share = Size.of(
                    resource.equals("cpu")
                            ? room.movePointRight(3).toBigInteger() + "m"
                            : room.toBigInteger().shiftRight(20) + "Mi");
            boolean limit = name.startsWith("limits.");
            Size most = share.max(
                    limit ? requireNonNull(LEAST.get(resource)) : Size.of(resource.equals("cpu") ? "1m" : "1Mi"));
            for (String side : limit ? List.of("limits", "requests") : List.of("requests"))
                resources
                        .withObject("/" + side)
                        .put(
                                resource,
                                Size.of(resources.path(side).path(resource))
                                        .min(most)
                                        .text());
        }
    }
}
