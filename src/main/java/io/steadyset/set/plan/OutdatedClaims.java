package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Reason;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Claims that differ from their template in a way that only a new claim can mend. */
public final class OutdatedClaims {
    private static final String SOURCE = "its data source";

    private OutdatedClaims() {}

    /** @param reason for the condition ClaimsOutdated */
    public record Finding(String reason, String message) {}

    public static Optional<Finding> among(List<ClaimPlan> claims) {
        List<ClaimPlan> outdated =
                claims.stream().filter(plan -> !kept(plan).isEmpty()).toList();
        if (outdated.isEmpty()) return Optional.empty();
        boolean fixed = outdated.stream().anyMatch(ClaimPlan::cannotExpand);
        return Optional.of(new Finding(
                fixed ? Reason.ExpansionNotSupported.name() : "TemplateDiffers",
                outdated.get(0).template().field() + ": new replicas get what the template says. Of the existing PVCs, "
                        + Names.few(outdated.stream()
                                .map(plan -> plan.claim().name() + " keeps " + String.join(" and ", kept(plan)))
                                .toList())
                        + ". "
                        + (outdated.stream().noneMatch(plan -> plan.claim().bound())
                                ? "A claim that was never bound holds no data: delete it and its pod to get a new one."
                                : outdated.stream().allMatch(plan -> kept(plan).equals(List.of(SOURCE)))
                                        ? "That matters only when a volume is made, so kubectl steadyset migrate leaves them."
                                        : "To move their data to new volumes: kubectl steadyset migrate.")));
    }

    private static List<String> kept(ClaimPlan plan) {
        Claim claim = plan.claim();
        JsonNode wanted = plan.template().json().path("spec");
        List<String> kept = new ArrayList<>();
        if (plan.cannotExpand()) kept.add(claim.capacity() + ", which its class cannot expand");
        else if (plan.moving()) kept.add(claim.capacity() + " until it is moved or kubectl steadyset resize grows it");
        if (!plan.template().hasClassOf(claim))
            kept.add(claim.storageClass() == null ? "no class" : "the class \"" + claim.storageClass() + "\"");
        List<String> modes = Json.texts(claim.spec().path("accessModes"));
        if (!Set.copyOf(modes).equals(Set.copyOf(Json.texts(wanted.path("accessModes")))))
            kept.add(String.join("+", modes));
        if (!source(claim.spec()).equals(source(wanted))) kept.add(SOURCE);
        return kept;
    }

    /** The API server copies each of the two fields to the other on a claim, but not in a template. */
    private static String source(JsonNode spec) {
        JsonNode source = spec.has("dataSourceRef") ? spec.path("dataSourceRef") : spec.path("dataSource");
        return source.path("kind").asText() + "/" + source.path("name").asText();
    }
}
