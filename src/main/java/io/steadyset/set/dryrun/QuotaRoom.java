package io.steadyset.set.dryrun;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.Problem;
import io.steadyset.model.Size;
import io.steadyset.model.Stored;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * Whether ResourceQuotas have room for pods to be replaced one after another.
 *
 * @param successor the spec of each new pod
 */
public record QuotaRoom(List<Stored> quotas, JsonNode successor, List<Pod> pods) {

    Optional<Problem> shortage() {
        return quotas.stream()
                .flatMap(quota -> Json.keys(quota.status().path("hard")).stream()
                        .filter(resource -> lacks(quota, resource))
                        .map(resource -> Problem.of(
                                Reason.QuotaExceeded,
                                "template",
                                Names.few(pods.stream().map(Pod::name).toList())
                                        + " would be stopped, but ResourceQuota " + quota.name()
                                        + " has no room for more " + resource + " for the new pods, with "
                                        + quota.status()
                                                .path("used")
                                                .path(resource)
                                                .asText()
                                        + " of "
                                        + quota.status()
                                                .path("hard")
                                                .path(resource)
                                                .asText() + " used",
                                "Raise the ResourceQuota, or ask for less.")))
                .findFirst();
    }

    private boolean lacks(Stored quota, String resource) {
        BigDecimal needed = PodSpecs.usage(successor, resource);
        BigDecimal room = room(quota, resource);
        for (Pod pod : pods) {
            room = room.add(PodSpecs.usage(pod.spec(), resource)).subtract(needed);
            if (needed.signum() > 0 && room.signum() < 0) return true;
        }
        return false;
    }

    public static BigDecimal room(Stored quota, String resource) {
        return Size.of(quota.status().path("hard").path(resource))
                .amount()
                .subtract(Size.of(quota.status().path("used").path(resource)).amount());
    }
}
