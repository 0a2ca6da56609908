package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** One write to the API server. */
public sealed interface Write {
    Kind kind();

    /** As it was read; for {@link Created} and {@link Replaced}, as it is to be. */
    Stored object();

    record Created(Kind kind, Stored object) implements Write {}

    /** A server-side apply, which creates the object or changes a namesake. */
    record Applied(Kind kind, Stored object) implements Write {}

    /** Holds only for the UID and the resource version in the object, so it never creates one. */
    record Replaced(Kind kind, Stored object) implements Write {}

    /**
     * A JSON merge patch of the object with this UID.
     *
     * @param exact whether it holds only if nothing of the object has changed since it was read
     */
    record Patched(Kind kind, Stored object, ObjectNode patch, boolean exact) implements Write {}

    /**
     * Deletes the object with this UID.
     *
     * @param exact as for {@link Patched}
     */
    record Absent(Kind kind, Stored object, String propagation, boolean exact) implements Write {}

    /** A strategic merge patch of a pod's resize subresource. */
    record Resized(Pod object, ObjectNode patch) implements Write {
        @Override
        public Kind kind() {
            return Kind.POD;
        }
    }

    /** A JSON merge patch of the status of the object with this UID. */
    record StatusPatched(Kind kind, Stored object, ObjectNode status) implements Write {}

    record Evicted(Pod object) implements Write {
        @Override
        public Kind kind() {
            return Kind.POD;
        }
    }

    static Write created(Kind kind, ObjectNode object) {
        return new Created(kind, new Stored.Any(object));
    }

    static Write replaced(Kind kind, ObjectNode object) {
        return new Replaced(kind, new Stored.Any(object));
    }

    static Write deletionIfUnchanged(Kind kind, Stored object) {
        return new Absent(kind, object, "Background", true);
    }

    /** Deletes the object with this UID, whatever has changed in it. */
    static Write deletion(Kind kind, Stored object) {
        return new Absent(kind, object, "Background", false);
    }

    /** Deletes the object and leaves what it owns. */
    static Write orphaning(Kind kind, Stored object) {
        return new Absent(kind, object, "Orphan", true);
    }

    /** Holds only if the object is still exactly as it was read. */
    static Write patchIfUnchanged(Kind kind, Stored object, ObjectNode patch) {
        return new Patched(kind, object, patch, true);
    }

    /**
     * As {@link #patchIfUnchanged}, for one field of the metadata. A list needs the precondition, since a merge patch replaces the
     * whole list.
     */
    static Write metadataIfUnchanged(Kind kind, Stored object, String field, JsonNode value) {
        return patchIfUnchanged(
                kind, object, Json.object().set("metadata", Json.object().set(field, value)));
    }

    static Write withoutFinalizer(Kind kind, Stored object, String finalizer) {
        return metadataIfUnchanged(
                kind,
                object,
                "finalizers",
                Json.tree(object.finalizers().stream()
                        .filter(name -> !name.equals(finalizer))
                        .toList()));
    }

    /** Holds whatever else of the object has changed. */
    static Write metadata(Kind kind, Stored object, ObjectNode metadata) {
        return new Patched(kind, object, Json.object().set("metadata", metadata), false);
    }

    /** @param value empty removes the annotation */
    static Write annotation(Kind kind, Stored object, String key, String value) {
        return metadata(
                kind, object, Json.object().set("annotations", Json.object().put(key, value.isEmpty() ? null : value)));
    }
}
