package io.steadyset.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jboss.logging.Logger;

/** Sends Kubernetes Events, on a best effort: the log and the conditions have the same news. */
public record Events(Api api, Clock clock) {
    private static final Logger LOG = Logger.getLogger(Events.class);

    public void toSet(Stored set, boolean warning, String reason, String message) {
        send("apps/v1", "StatefulSet", set, warning, reason, message);
    }

    /** For news that the log has already. */
    public void copyToSet(Stored set, boolean warning, String reason, String message) {
        create("apps/v1", "StatefulSet", set, warning, reason, Names.printable(message));
    }

    /** Also writes a line of the log. */
    public void send(String apiVersion, String kind, Stored object, boolean warning, String reason, String text) {
        String message = Names.printable(text);
        LOG.infof("%s/%s %s: %s", object.namespace(), object.name(), reason, message);
        create(apiVersion, kind, object, warning, reason, message);
    }

    private void create(String apiVersion, String kind, Stored object, boolean warning, String reason, String message) {
        Instant now = clock.instant();
        String second = now.truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectNode event = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Event")
                .put("type", warning ? "Warning" : "Normal")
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
            new Writer(api).write(Write.created(Kind.EVENT, event));
        } catch (ApiError e) {
            // A terminating namespace takes none.
            LOG.debugf("Event not sent: %s", e.getMessage());
        }
    }
}
