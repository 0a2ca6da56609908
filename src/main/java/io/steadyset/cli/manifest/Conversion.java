package io.steadyset.cli.manifest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.Stored;
import io.steadyset.set.strategy.UpdateStrategy;
import java.util.List;

/** Turns a StatefulSet, as written or as the API server returns it, into a SteadySet. */
public final class Conversion {
    private Conversion() {}

    public static ObjectNode toSteadySet(Stored set) {
        ObjectNode resource = Json.object().put("apiVersion", Keys.API_VERSION).put("kind", "SteadySet");
        ObjectNode plain = set.json().deepCopy();
        PendingChange.removeFrom(plain);
        ObjectNode metadata = Json.copy(plain.path("metadata"))
                .remove(List.of(
                        "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"));
        for (String map : List.of("labels", "annotations")) {
            Json.putUnlessEmpty(
                    metadata,
                    map,
                    Json.copy(metadata.path(map))
                            .remove(List.of(
                                    "kubectl.kubernetes.io/last-applied-configuration",
                                    Keys.OWNER,
                                    Keys.APPLIED,
                                    Keys.ORIGIN,
                                    Keys.OWN_STRATEGY,
                                    Keys.ENABLED_BY_NAMESPACE,
                                    Keys.NAMESPACE_RESTARTS,
                                    Keys.REPLACES)));
        }
        Json.putUnlessEmpty(metadata, "ownerReferences", Json.array(Ownership.otherOwners(set, set).stream()));
        resource.set("metadata", metadata);
        Json.put(resource, "spec", set.spec());
        UpdateStrategy.noted(new LiveSet(set.json())).ifPresent(users -> users.putOn(resource.withObject("/spec")));
        return resource;
    }
}
