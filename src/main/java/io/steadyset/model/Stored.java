package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A read-only view of an object from the API server. */
public interface Stored {
    ObjectNode json();

    /** An object of a kind that needs no view of its own. */
    record Any(ObjectNode json) implements Stored {}

    default JsonNode metadata() {
        return json().path("metadata");
    }

    default JsonNode spec() {
        return json().path("spec");
    }

    default JsonNode status() {
        return json().path("status");
    }

    default String name() {
        return metadata().path("name").asText();
    }

    default String namespace() {
        return metadata().path("namespace").asText();
    }

    default String uid() {
        return metadata().path("uid").asText();
    }

    default String resourceVersion() {
        return metadata().path("resourceVersion").asText();
    }

    default long generation() {
        return metadata().path("generation").asLong();
    }

    default Instant created() {
        return Instant.parse(metadata().path("creationTimestamp").asText());
    }

    /** The object must be {@link #terminating}. */
    default Instant deleted() {
        return Instant.parse(metadata().path("deletionTimestamp").asText());
    }

    default boolean terminating() {
        return metadata().hasNonNull("deletionTimestamp");
    }

    /** Whether it is a minute past its deletion and grace period, as a pod is on a node that is gone. */
    default boolean failsToStop(Instant now) {
        return terminating()
                && Instant.parse(metadata().path("deletionTimestamp").asText())
                        .plusSeconds(60)
                        .isBefore(now);
    }

    default Map<String, String> labels() {
        return Json.strings(metadata().path("labels"));
    }

    /** The label's value, or the empty string. */
    default String label(String key) {
        return metadata().path("labels").path(key).asText();
    }

    /** The annotation's value, or the empty string. */
    default String annotation(String key) {
        return metadata().path("annotations").path(key).asText();
    }

    default List<String> finalizers() {
        return Json.texts(metadata().path("finalizers"));
    }

    default List<JsonNode> owners() {
        return metadata().path("ownerReferences").valueStream().toList();
    }

    default boolean ownedBy(String uid) {
        return owners().stream().anyMatch(owner -> owner.path("uid").asText().equals(uid));
    }

    default boolean controlled() {
        return owners().stream().anyMatch(owner -> owner.path("controller").asBoolean());
    }

    default ArrayNode ownersWithout(Set<String> uids) {
        return Json.array(owners().stream()
                .filter(owner -> !uids.contains(owner.path("uid").asText())));
    }

    /** The condition of that type if it is true, else a missing node. */
    default JsonNode condition(String type) {
        return anyCondition(type).path("status").asText().equals("True")
                ? anyCondition(type)
                : MissingNode.getInstance();
    }

    default JsonNode anyCondition(String type) {
        return status().path("conditions")
                .valueStream()
                .filter(each -> each.path("type").asText().equals(type))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** A copy that has this finalizer, or lacks it. */
    default ObjectNode jsonWithFinalizer(String finalizer, boolean present) {
        ObjectNode copy = json().deepCopy();
        if (finalizers().contains(finalizer) == present) return copy;
        Stream<String> others = finalizers().stream().filter(name -> !name.equals(finalizer));
        copy.withObject("/metadata")
                .set(
                        "finalizers",
                        Json.tree((present ? Stream.concat(others, Stream.of(finalizer)) : others).toList()));
        return copy;
    }

    /** Whether both have the same spec and metadata. The API server stores an empty map or list of metadata as none. */
    default boolean sameAs(Stored other) {
        return spec().equals(other.spec())
                && Json.keys(metadata(), other.metadata()).stream().allMatch(key -> {
                    JsonNode ours = metadata().path(key);
                    JsonNode theirs = other.metadata().path(key);
                    return ours.equals(theirs)
                            || (!ours.isValueNode() && !theirs.isValueNode() && ours.isEmpty() && theirs.isEmpty());
                });
    }

    default boolean hasReason(String condition, Enum<?> reason) {
        return anyCondition(condition).path("reason").asText().equals(reason.name());
    }

    default boolean isTrue(String condition) {
        return condition(condition).isObject();
    }
}
