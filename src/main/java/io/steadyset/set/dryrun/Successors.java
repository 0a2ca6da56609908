package io.steadyset.set.dryrun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Asks the API server what it would make of the pods that replace running ones, before any is stopped. Without the
 * permission to ask, nothing is known against them.
 */
public record Successors(Cluster cluster, LiveSet set) {

    /** Why these pods could not come back with this spec's template, if so. */
    public Optional<Problem> refusal(SetSpec spec, List<Pod> pods) {
        if (pods.isEmpty()) return Optional.empty();
        Optional<Problem> noClaim = new SuccessorClaims(cluster, spec, pods).refusal();
        if (noClaim.isPresent()) return noClaim;
        Pod first = pods.get(pods.size() - 1);
        ObjectNode successor = podFor(spec, first);
        String exceeded = "";
        try {
            successor = cluster.dryRun(Write.created(Kind.POD, successor));
        } catch (ApiError e) {
            if (e.unauthorised() || e.alreadyExists()) return Optional.empty();
            if (!e.refused()) throw e;
            if (!e.says("exceeded quota")) {
                return Optional.of(Problem.of(
                        e.says("failed quota") ? Reason.QuotaExceeded : Reason.PodsCannotBeCreated,
                        "template",
                        first.name() + " is left running, since its successor would be refused: " + e.brief(),
                        "Correct the spec, or provide what it refers to."));
            }
            // The dry run counts as one more pod, and the real one takes its predecessor's place.
            exceeded = e.brief();
        }
        return new QuotaRoom(quotas(exceeded), successor.path("spec"), pods).shortage();
    }

    /** A recreate's dry run is charged as one more StatefulSet. */
    public Optional<Problem> noRoomForReplacement() {
        String resource = "count/statefulsets.apps";
        return quotas("").stream()
                .filter(quota -> quota.status().path("hard").has(resource)
                        && QuotaRoom.room(quota, resource).signum() <= 0)
                .findFirst()
                .map(quota -> Problem.of(
                        Reason.QuotaExceeded,
                        "spec",
                        "the StatefulSet has to be recreated, and ResourceQuota " + quota.name()
                                + " has no room for one more",
                        "Raise its " + resource + "."));
    }

    /** A set that is held for evictions which a policy forbids would never get its update strategy back. */
    public Optional<Problem> evictionRefused(List<Pod> pods) {
        try {
            pods.stream().findFirst().ifPresent(pod -> cluster.dryRun(new Write.Evicted(pod)));
        } catch (ApiError e) {
            // Any other answer, such as a budget's, may pass.
            if (e.refusedOnItsMerits()) return Optional.of(e.problem("template"));
        }
        return Optional.empty();
    }

    /** Whether the quotas lack the room for all these pods to have this template's resources. */
    Optional<Problem> shortage(JsonNode template, List<Pod> pods) {
        return new QuotaRoom(quotas(""), template.path("spec"), pods).shortage();
    }

    /** A quota with scopes counts only if the dry run has shown that it applies. */
    private List<Stored> quotas(String exceeded) {
        return cluster.listIfAllowed(Kind.QUOTA, set.namespace()).stream()
                .filter(quota -> !(quota.spec().has("scopes") || quota.spec().has("scopeSelector"))
                        || exceeded.contains("quota: " + quota.name() + ","))
                .toList();
    }

    /** Whether admission gives a pod other containers or variables for its new labels and annotations, as an injector does. */
    boolean injectsFor(JsonNode metadata, Pod pod) {
        ObjectNode before = podFor(set.setSpec(), pod);
        JsonNode after = Json.patched(before, Json.object().set("metadata", metadata));
        try {
            return !parts(cluster.dryRun(Write.created(Kind.POD, before)))
                    .equals(parts(cluster.dryRun(Write.created(Kind.POD, Json.copy(after)))));
        } catch (ApiError e) {
            if (!e.refused() && !e.alreadyExists()) throw e;
            return false;
        }
    }

    private static List<String> parts(JsonNode pod) {
        return Stream.of("/spec/initContainers", "/spec/containers")
                .flatMap(list -> pod.at(list).valueStream())
                .map(container -> container.path("name").asText()
                        + container
                                .path("env")
                                .valueStream()
                                .map(variable -> variable.path("name").asText())
                                .toList())
                .toList();
    }

    /** As the StatefulSet controller makes it, but for the name, which is taken. */
    private ObjectNode podFor(SetSpec spec, Pod old) {
        ObjectNode pod = Json.copy(spec.template()).put("apiVersion", "v1").put("kind", "Pod");
        ObjectNode metadata = pod.withObject("/metadata")
                .retain("labels", "annotations", "finalizers")
                .put("name", old.name() + "-dry-run")
                .put("namespace", set.namespace());
        old.labels().forEach((key, value) -> {
            if (Set.of(Pod.REVISION, "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index")
                    .contains(key)) metadata.withObject("/labels").put(key, value);
        });
        metadata.putArray("ownerReferences")
                .addObject()
                .put("apiVersion", "apps/v1")
                .put("kind", "StatefulSet")
                .put("name", set.name())
                .put("uid", set.uid())
                .put("controller", true);
        Stream<JsonNode> claims = spec.claimNames().stream()
                .sorted()
                .map(name -> Json.object()
                        .put("name", name)
                        .set("persistentVolumeClaim", Json.object().put("claimName", name + "-" + old.name())));
        Stream<JsonNode> others = pod.at("/spec/volumes")
                .valueStream()
                .filter(volume ->
                        !spec.claimNames().contains(volume.path("name").asText()));
        pod.withObject("/spec")
                .put("hostname", old.name())
                .put("subdomain", spec.serviceName())
                .set("volumes", Json.array(Stream.concat(claims, others)));
        return pod;
    }
}
