package io.steadyset.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;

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

    public int count(String field) {
        return status().path(field).asInt();
    }
}
