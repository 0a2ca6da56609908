package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A PersistentVolumeClaim. */
public record Claim(ObjectNode json) implements Stored, ClaimSpec {

    /** The finalizer by which Kubernetes keeps a claim that a pod names. */
    public static final String PROTECTION = "kubernetes.io/pvc-protection";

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

    /** Whether it is to get this larger size on a new volume, and not by growing. */
    public boolean movesTo(Size size) {
        return size().below(size) && lists(Keys.MOVES_TO, size);
    }

    /** The claim's {@link Keys#MOVES_TO}, without this size. */
    public String movesToWithout(Size size) {
        return Stream.of(annotation(Keys.MOVES_TO).split(",", -1))
                .filter(listed -> Size.isQuantity(listed) && !Size.of(listed).same(size))
                .collect(Collectors.joining(","));
    }

    /** Whether a migration has taken it away from this size. */
    public boolean shrunkFrom(Size size) {
        return lists(Keys.SHRUNK_FROM, size);
    }

    private boolean lists(String key, Size size) {
        return Stream.of(annotation(key).split(",", -1))
                .anyMatch(listed -> Size.isQuantity(listed) && Size.of(listed).same(size));
    }

    /** The driver that is to make its volume; empty if none has been named. */
    public String provisioner() {
        return annotation("volume.kubernetes.io/storage-provisioner");
    }

    /** What its driver says against the growth that is under way. */
    public Optional<ResizeError> resizeError() {
        return ResizeError.on(this);
    }

    /** The larger of what it asks for and what it has. */
    public Size size() {
        return request().max(capacity());
    }

    public Optional<Autoscaled> autoscaled() {
        return Autoscaled.on(this);
    }

    /** When its present size was asked for, or later. */
    public Instant requestedAt() {
        return autoscaled()
                .map(Autoscaled::at)
                .or(() -> writtenAt(
                        fields -> fields.at("/f:spec/f:resources/f:requests").has("f:storage")))
                .orElseGet(this::created);
    }

    /** When its capacity last changed, or later. The binder, which writes the phase, gives it only the first one. */
    public Optional<Instant> resizedAt() {
        return writtenAt(fields -> fields.at("/f:status/f:capacity").has("f:storage")
                && !fields.path("f:status").has("f:phase"));
    }

    private Optional<Instant> writtenAt(Predicate<JsonNode> fields) {
        return metadata()
                .path("managedFields")
                .valueStream()
                .filter(entry -> entry.hasNonNull("time") && fields.test(entry.path("fieldsV1")))
                .map(entry -> Instant.parse(entry.path("time").asText()))
                .max(Comparator.naturalOrder());
    }

    public Size capacity() {
        return Size.of(status().at("/capacity/storage"));
    }
}
