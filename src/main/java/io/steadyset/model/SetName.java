package io.steadyset.model;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Names a StatefulSet, which may be absent. */
public record SetName(String namespace, String name) {
    /** For an object that has the set's name: the StatefulSet itself, or its SteadySet. */
    public static SetName of(Stored namesake) {
        return new SetName(namesake.namespace(), namesake.name());
    }

    public String pod(int ordinal) {
        return name + "-" + ordinal;
    }

    /** A StatefulSet with this name and nothing else. */
    public ObjectNode skeleton() {
        ObjectNode set = Json.object().put("apiVersion", "apps/v1").put("kind", "StatefulSet");
        set.putObject("metadata").put("name", name).put("namespace", namespace);
        return set;
    }
}
