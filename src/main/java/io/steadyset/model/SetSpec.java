package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.LastKnownSet;
import io.steadyset.api.RestartOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A StatefulSet's spec, with the API server's defaults filled in. */
public record SetSpec(JsonNode json) {
    public static final String CLAIM_TEMPLATES = "volumeClaimTemplates";
    public static final String RETENTION = "persistentVolumeClaimRetentionPolicy";

    /** The fields that Kubernetes refuses to update; 1.34 takes the last one, but a recreate suits every version. */
    public static final List<String> IMMUTABLE =
            List.of(CLAIM_TEMPLATES, "serviceName", "podManagementPolicy", "selector", "revisionHistoryLimit");

    /** Enough of the set's last spec to find its pods and claims by. */
    public static SetSpec last(LastKnownSet lastKnown) {
        ObjectNode spec = Json.object().set("selector", lastKnown.selector());
        List<List<Integer>> ranges = lastKnown.ordinals();
        if (!ranges.isEmpty()) {
            int first = ranges.get(0).get(0);
            spec.put("replicas", ranges.get(0).get(1) - first)
                    .putObject("ordinals")
                    .put("start", first);
        }
        lastKnown
                .claimTemplates()
                .forEach(name -> spec.withArrayProperty(CLAIM_TEMPLATES)
                        .addObject()
                        .putObject("metadata")
                        .put("name", name));
        return new SetSpec(spec);
    }

    public int replicas() {
        return json.path("replicas").asInt(1);
    }

    public int firstOrdinal() {
        return json.at("/ordinals/start").asInt();
    }

    public int lastOrdinal() {
        return firstOrdinal() + replicas() - 1;
    }

    public boolean hasOrdinal(int ordinal) {
        return ordinal >= firstOrdinal() && ordinal - firstOrdinal() < replicas();
    }

    public IntStream ordinals() {
        return IntStream.range(0, replicas()).map(index -> index + firstOrdinal());
    }

    public String serviceName() {
        return json.path("serviceName").asText();
    }

    public Selector selector() {
        return new Selector(json.path("selector"));
    }

    public JsonNode template() {
        return json.path("template");
    }

    /** Ties what a person has allowed to the template that it was allowed for. */
    public String templateDigest() {
        return Json.digest(template());
    }

    public Map<String, String> podLabels() {
        return Json.strings(template().at("/metadata/labels"));
    }

    public Map<String, String> serviceSelector() {
        return selector().forService(podLabels());
    }

    public boolean ordered() {
        return !json.path("podManagementPolicy").asText().equals("Parallel");
    }

    public Duration minReady() {
        return Duration.ofSeconds(json.path("minReadySeconds").asLong());
    }

    public Set<String> claimNames() {
        return claimTemplates().stream().map(ClaimTemplate::name).collect(Collectors.toSet());
    }

    /** Whether a pod template that is valid in one is valid in the other. */
    public boolean sameStructure(SetSpec other) {
        return selector().equals(other.selector()) && claimNames().equals(other.claimNames());
    }

    /** Whether a new pod template has to wait for the other's immutable fields: to be valid, or to give its pods their new DNS names. */
    public boolean holdsTemplateFor(SetSpec other) {
        return !sameStructure(other) || !serviceName().equals(other.serviceName());
    }

    public boolean onDelete() {
        return json.at("/updateStrategy/type").asText().equals("OnDelete");
    }

    /**
     * False for a strategy of a later Kubernetes, such as Recreate. Such a strategy is assumed to replace every pod if
     * any is outdated, and to have no partition.
     */
    public boolean knownStrategy() {
        return onDelete()
                || json.at("/updateStrategy/type").asText("RollingUpdate").equals("RollingUpdate");
    }

    public int partition() {
        return json.at("/updateStrategy/rollingUpdate/partition").asInt();
    }

    /** Whether the StatefulSet controller replaces this pod when it is not on the update revision. */
    public boolean rolls(int ordinal) {
        return !onDelete() && hasOrdinal(ordinal) && ordinal - firstOrdinal() >= partition();
    }

    /** Whether the controller or the operator replaces this pod when it is not on the update revision. */
    public boolean updates(int ordinal, RestartOptions restarts) {
        return rolls(ordinal) || (onDelete() && restarts.underOnDelete() && hasOrdinal(ordinal));
    }

    public List<ClaimTemplate> claimTemplates() {
        return json.path(CLAIM_TEMPLATES).valueStream().map(ClaimTemplate::new).toList();
    }

    public Optional<ClaimTemplate> claimTemplate(String name) {
        return claimTemplates().stream()
                .filter(template -> template.name().equals(name))
                .findFirst();
    }

    /** The immutable fields in which {@code other} differs, with its values; null where it has none. */
    public ObjectNode immutableChangesTo(SetSpec other) {
        ObjectNode changes = Json.object();
        IMMUTABLE.stream()
                .filter(field -> field.equals(CLAIM_TEMPLATES)
                        ? !sameClaimTemplates(other)
                        : !json.path(field).equals(other.json.path(field)))
                .forEach(field -> changes.set(field, other.json.get(field)));
        return changes;
    }

    /** As for Kubernetes, a size is the same however it is spelt. */
    private boolean sameClaimTemplates(SetSpec other) {
        List<ClaimTemplate> ours = claimTemplates();
        List<ClaimTemplate> theirs = other.claimTemplates();
        return ours.size() == theirs.size()
                && IntStream.range(0, ours.size()).allMatch(at -> ours.get(at).sameAs(theirs.get(at)));
    }

    /** A copy with the immutable fields of {@code other}. */
    public ObjectNode withImmutableOf(SetSpec other) {
        ObjectNode copy = Json.copy(json);
        IMMUTABLE.forEach(field -> Json.put(copy, field, other.json.path(field)));
        return copy;
    }
}
