package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A StatefulSet. */
public record LiveSet(ObjectNode json) implements Stored {

    private static final Set<String> COLLECTORS_FINALIZERS = Set.of("orphan", "foregroundDeletion");

    public SetSpec setSpec() {
        return new SetSpec(spec());
    }

    /** Whether its status describes its spec. */
    public boolean observed() {
        return status().path("observedGeneration").asLong() >= generation();
    }

    public String updateRevision() {
        return status().path("updateRevision").asText();
    }

    public boolean midRollout() {
        return !status().path("currentRevision").asText().equals(updateRevision());
    }

    /** By its own label, which is consent for a set that has an owner too. */
    public boolean consents() {
        return label(Keys.ENABLED).equals("true");
    }

    /** By its own label, its Namespace's, or a policy. */
    public boolean optedIn() {
        return consents() || label(Keys.ENABLED_BY_NAMESPACE).equals("true");
    }

    /** A value that is misspelt counts as Manual, which restarts nothing unasked. */
    public boolean manualRestarts() {
        return !Set.of("", "IfRequired").contains(restarts());
    }

    /** The set's own setting, or else its Namespace's. */
    public String restarts() {
        return annotation(Keys.RESTARTS).isEmpty() ? annotation(Keys.NAMESPACE_RESTARTS) : annotation(Keys.RESTARTS);
    }

    /** Whether the operator is in the middle of replacing it around its pods. */
    public boolean midRecreate() {
        return finalizers().contains(Keys.GUARD) || !annotation(Keys.REPLACES).isEmpty();
    }

    /** The entries of its managedFields for those who have written the manifest: whoever has written the selector. */
    public Stream<JsonNode> manifestWriters() {
        return metadata()
                .path("managedFields")
                .valueStream()
                .filter(entry -> entry.at("/fieldsV1/f:spec").has("f:selector"));
    }

    /** The first of them that uses server-side apply. */
    public Optional<JsonNode> applier() {
        return manifestWriters()
                .filter(entry -> entry.path("operation").asText().equals("Apply"))
                .findFirst();
    }

    public int count(String field) {
        return status().path(field).asInt();
    }

    /** A copy to edit. */
    public LiveSet copy() {
        return new LiveSet(json.deepCopy());
    }

    /** The spec of a {@link #copy}, to edit. */
    public ObjectNode editableSpec() {
        return json.withObject("/spec");
    }

    /** A SteadySet's set comes back whoever deletes it. Any other set is its owner's to delete. */
    public boolean hasSteadySet() {
        return !label(Keys.OWNER).isEmpty();
    }

    /** Whether the garbage collector has yet to orphan or delete what this terminating set owns. */
    public boolean awaitsCollector() {
        return finalizers().stream().anyMatch(COLLECTORS_FINALIZERS::contains);
    }

    /** The finalizers that are neither the operator's nor the garbage collector's. */
    public List<String> foreignFinalizers() {
        return finalizers().stream()
                .filter(name -> !name.equals(Keys.GUARD) && !COLLECTORS_FINALIZERS.contains(name))
                .toList();
    }

    public LiveSet withFinalizer(String finalizer, boolean present) {
        return new LiveSet(jsonWithFinalizer(finalizer, present));
    }
}
