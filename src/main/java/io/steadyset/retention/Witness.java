package io.steadyset.retention;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.ApiError;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Json;
import io.steadyset.plan.Ownership;
import io.steadyset.plan.Stored;
import java.util.Optional;

/**
 * Remembers {@code --cascade=orphan}. The garbage collector strips its references from a SteadySet's
 * dependents and lifts the {@code orphan} finalizer without waiting for us. A set that is away, or that
 * gains its reference a moment later, does not show that this happened, so the SteadySet gets one more
 * dependent from its first pass on: an empty ControllerRevision, the most inert object there is.
 */
public record Witness(Api api, Stored resource) {

    /** Makes it unless a quota or a policy objects. False if the resource's deletion may have come first. */
    public boolean inTime() {
        if (find().isPresent()) return true;
        try {
            create();
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
        }
        return api.get(Kind.STEADY_SET, resource.namespace(), resource.name())
                .map(Stored.Any::new)
                .filter(now -> now.uid().equals(resource.uid()) && !now.terminating())
                .isPresent();
    }

    public void ensure() {
        if (find().isEmpty()) create();
    }

    private void create() {
        ObjectNode witness = Json.object()
                .put("apiVersion", "apps/v1")
                .put("kind", "ControllerRevision")
                .put("revision", 0);
        witness.putObject("data");
        witness.putObject("metadata").put("name", name()).put("namespace", resource.namespace());
        Ownership.mark(witness, resource, true);
        api.create(Kind.REVISION, witness);
    }

    boolean sawOrphaning() {
        return find().filter(witness -> !witness.ownedBy(resource.uid())).isPresent();
    }

    void remove() {
        find().ifPresent(witness -> api.delete(Kind.REVISION, witness, "Background"));
    }

    private Optional<Stored> find() {
        return api.get(Kind.REVISION, resource.namespace(), name()).map(Stored.Any::new);
    }

    private String name() {
        return "steadyset-" + resource.uid();
    }
}
