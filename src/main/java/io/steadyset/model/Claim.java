package io.steadyset.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;

/** A PersistentVolumeClaim. */
public record Claim(ObjectNode json) implements Stored, ClaimSpec {

    public int ordinal() {
        return Ordinals.of(name());
    }

    public boolean bound() {
        return status().path("phase").asText().equals("Bound");
    }

    public String volumeName() {
        return spec().path("volumeName").asText();
    }

    public boolean migrating() {
        return !annotation(Keys.MIGRATING).isEmpty();
    }

    public Size capacity() {
        return Size.of(status().at("/capacity/storage"));
    }
}
