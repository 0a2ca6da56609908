package io.steadyset.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Size;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Set;

/** The bounds that a namespace sets to each container. Without the role to list them, there are none. */
public record LimitRanges(List<JsonNode> bounds) {
    public static LimitRanges in(Cluster cluster, String namespace) {
        return new LimitRanges(cluster.listIfAllowed(Kind.LIMIT_RANGE, namespace).stream()
                .flatMap(range -> range.spec().path("limits").valueStream())
                .filter(limit ->
                        Set.of("Container", "Pod").contains(limit.path("type").asText()))
                .toList());
    }

    /** The nearest to these requests and limits that lies between each minimum and maximum, and keeps to each ratio. */
    public ObjectNode fit(JsonNode resources) {
        ObjectNode fitted = Json.copy(resources);
        for (JsonNode bound : bounds) {
            for (JsonNode amounts : fitted) {
                for (String resource : Json.keys(amounts)) {
                    Size amount = Size.of(amounts.path(resource));
                    if (bound.path("min").has(resource))
                        amount = amount.max(Size.of(bound.path("min").path(resource)));
                    if (bound.path("max").has(resource))
                        amount = amount.min(Size.of(bound.path("max").path(resource)));
                    ((ObjectNode) amounts).put(resource, amount.text());
                }
            }
        }
        for (JsonNode bound : bounds) {
            bound.path("maxLimitRequestRatio").forEachEntry((resource, ratio) -> {
                Size request = Size.of(fitted.path("requests").path(resource));
                Size limit = Size.of(fitted.path("limits").path(resource));
                if (request.amount().multiply(Size.of(ratio).amount()).compareTo(limit.amount()) >= 0) return;
                // Too little processor only slows a Job down, and too little memory ends it.
                if (resource.equals("cpu")) limit = limit.min(request.max(Size.of("250m")));
                fitted.withObject("/requests").put(resource, limit.text());
                fitted.withObject("/limits").put(resource, limit.text());
            });
        }
        return fitted;
    }
}
