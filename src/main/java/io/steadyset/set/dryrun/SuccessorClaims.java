package io.steadyset.set.dryrun;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether the claims can be created that these pods lack, and that their successors will need. */
record SuccessorClaims(Cluster cluster, SetSpec spec, List<Pod> pods) {
    private static final String OF_CLASS = ".storageclass.storage.k8s.io/";

    Optional<Problem> refusal() {
        List<Claim> claims = new ArrayList<>();
        for (ClaimTemplate template : spec.claimTemplates()) {
            for (Pod pod : pods) {
                String name = template.name() + "-" + pod.name();
                if (pod.mounts(name)
                        || cluster.get(Kind.CLAIM, pod.namespace(), name).isPresent()) continue;
                try {
                    claims.add(new Claim(cluster.dryRun(Write.created(Kind.CLAIM, claimFor(template, name, pod)))));
                } catch (ApiError e) {
                    if (e.unauthorised()) claims.add(new Claim(claimFor(template, name, pod)));
                    if (e.unauthorised() || e.alreadyExists()) continue;
                    if (!e.refused()) throw e;
                    return Optional.of(Problem.of(
                            e.says(" quota") ? Reason.QuotaExceeded : Reason.PodsCannotBeCreated,
                            template.field(),
                            pod.name() + " is left running, since its new claim would be refused: " + e.brief(),
                            "Correct the claim template, or lift the limit."));
                }
            }
        }
        // Each dry run is judged alone.
        return claims.isEmpty()
                ? Optional.empty()
                : cluster.listIfAllowed(Kind.QUOTA, pods.get(0).namespace()).stream()
                        .filter(quota -> !quota.spec().has("scopeSelector"))
                        .flatMap(quota -> Json.keys(quota.status().path("hard")).stream()
                                .filter(resource -> lacks(quota, resource, claims))
                                .map(resource -> Problem.of(
                                        Reason.QuotaExceeded,
                                        SetSpec.CLAIM_TEMPLATES,
                                        "ResourceQuota " + quota.name() + " has no room for more " + resource + " for "
                                                + Names.few(claims.stream()
                                                        .map(Claim::name)
                                                        .toList()),
                                        "Raise the ResourceQuota, or ask for less.")))
                        .findFirst();
    }

    private ObjectNode claimFor(ClaimTemplate template, String name, Pod pod) {
        ObjectNode claim = Json.copy(template.json()).retain("metadata", "spec");
        claim.withObject("/metadata")
                .retain("labels", "annotations")
                .put("name", name)
                .put("namespace", pod.namespace());
        spec.selector().matchLabels().forEach(claim.withObject("/metadata/labels")::put);
        return claim;
    }

    private static boolean lacks(Stored quota, String resource, List<Claim> claims) {
        BigDecimal needed =
                claims.stream().map(claim -> usage(claim, resource)).reduce(BigDecimal.ZERO, BigDecimal::add);
        return needed.signum() > 0 && needed.compareTo(QuotaRoom.room(quota, resource)) > 0;
    }

    private static BigDecimal usage(Claim claim, String resource) {
        String ofClass = claim.storageClass() + OF_CLASS;
        return switch (resource.startsWith(ofClass) ? resource.substring(ofClass.length()) : resource) {
            case "requests.storage" -> claim.request().amount();
            case "persistentvolumeclaims", "count/persistentvolumeclaims" -> BigDecimal.ONE;
            default -> BigDecimal.ZERO;
        };
    }
}
