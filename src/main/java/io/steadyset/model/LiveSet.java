package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A StatefulSet. */
public record LiveSet(ObjectNode json) implements Stored {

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

    /** By its own label or its Namespace's. */
    public boolean optedIn() {
        return consents() || label(Keys.ENABLED_BY_NAMESPACE).equals("true");
    }

    /** A value that is misspelt counts as Manual, which restarts nothing unasked. */
    public boolean manualRestarts() {
        return !Set.of("", "IfRequired").contains(restarts());
    }

    /** Its own setting, else its Namespace's. */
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
}
