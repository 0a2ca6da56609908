package io.steadyset.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;

/** A resource that waits for its turn on one StatefulSet, does its work once, and ends as a Job does. */
public sealed interface OneOff extends Resource permits StatefulSetChange, VolumeMigration {
    /** These accessors also answer for a status with values that this version does not know. */
    default boolean started() {
        return status().has("startedAt");
    }

    default boolean planned() {
        return status().has("plan");
    }

    default boolean complete() {
        return isTrue("Complete");
    }

    default boolean finished() {
        return complete() || isTrue("Failed");
    }

    /** Whether the resource has the turn on its set, or is waiting for it. */
    default boolean inLine() {
        return !finished();
    }

    default String setName() {
        return spec().path("statefulSetName").asText();
    }

    default SetName set() {
        return new SetName(namespace(), setName());
    }

    /** A new one for this set. It has the set's labels, so that the operator that handles the set handles it too. */
    static ObjectNode manifest(Kind kind, Stored set, String name, ObjectNode spec) {
        ObjectNode json = Json.object().put("apiVersion", Keys.API_VERSION).put("kind", kind.title());
        json.putObject("metadata")
                .put("namespace", set.namespace())
                .put("name", name)
                .set("labels", Ownership.companionLabels(set));
        return json.set("spec", spec.deepCopy().put("statefulSetName", set.name()));
    }
}
