package io.steadyset.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jboss.logging.Logger;

/** Sends Kubernetes Events, on a best effort: the log and the conditions have the same news. */
record Events(Api api, Clock clock) {
    private static final Logger LOG = Logger.getLogger(Events.class);

    void send(String apiVersion, String kind, Stored object, String type, String reason, String message) {
        Instant now = clock.instant();
        String second = now.truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectNode event = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Event")
                .put("type", type)
                .put("reason", reason)
                .put("message", message)
                .put("count", 1)
                .put("firstTimestamp", second)
                .put("lastTimestamp", second);
        // Named as client-go names them, so that Events of one second sort in order.
        event.putObject("metadata")
                .put("name", object.name() + "." + Long.toHexString(ChronoUnit.NANOS.between(Instant.EPOCH, now)))
                .put("namespace", object.namespace());
        event.putObject("source").put("component", Keys.FIELD_MANAGER);
        event.putObject("involvedObject")
                .put("apiVersion", apiVersion)
                .put("kind", kind)
                .put("namespace", object.namespace())
                .put("name", object.name())
                .put("uid", object.uid());
        try {
            Dependents.write(api, Target.created(Kind.EVENT, event));
        } catch (ApiError e) {
            // A terminating namespace takes none.
            LOG.debugf("Event not sent: %s", e.getMessage());
        }
    }
}
