package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;

/**
 * What a Namespace says of its StatefulSets. It is copied to each set, so that selectors and planners need to see only the set.
 *
 * <p>An informer can then select the sets, so only the names are kept of those that have not opted in. The webhook
 * reads the Namespace at each edit, so the marks are right when it matters, also after a {@code kubectl replace}.
 */
public record NamespaceMarks(Stored namespace) {
    public boolean enables(LiveSet set) {
        return (namespace.label(Keys.ENABLED).equals("true")
                        || !set.annotation(Keys.POLICY).isEmpty())
                && set.label(Keys.ENABLED).isEmpty()
                && set.label(Keys.OWNER).isEmpty()
                && !set.controlled();
    }

    /** A merge patch for the set's metadata; empty if it has the right marks. It stays enabled until its pending change has been carried out. */
    public ObjectNode patch(LiveSet set) {
        return patch(
                set,
                enables(set)
                        || (!set.annotation(Keys.WANTED).isEmpty()
                                && !set.label(Keys.ENABLED_BY_NAMESPACE).isEmpty()));
    }

    private ObjectNode patch(LiveSet set, boolean enabled) {
        return patch(set, enabled ? "true" : "", enabled || set.consents() ? namespace.annotation(Keys.RESTARTS) : "");
    }

    public LiveSet appliedTo(LiveSet set) {
        return with(set, patch(set, enables(set)));
    }

    /** For when the Namespace cannot be read. */
    public static LiveSet keptFrom(LiveSet live, LiveSet sent) {
        return with(
                sent,
                patch(
                        sent,
                        sent.label(Keys.ENABLED).isEmpty() ? live.label(Keys.ENABLED_BY_NAMESPACE) : "",
                        live.annotation(Keys.NAMESPACE_RESTARTS)));
    }

    public static ObjectNode removal(LiveSet set) {
        ObjectNode patch = patch(set, "", "");
        if (!set.annotation(Keys.POLICY).isEmpty())
            patch.withObjectProperty("annotations").putNull(Keys.POLICY);
        return patch;
    }

    /** A manifest that replaces the set lacks its policy's mark, which only the operator removes. */
    public static LiveSet withPolicyOf(LiveSet live, LiveSet sent) {
        String policy = live.annotation(Keys.POLICY);
        return policy.isEmpty()
                ? sent
                : with(sent, Json.object().set("annotations", Json.object().put(Keys.POLICY, policy)));
    }

    private static ObjectNode patch(LiveSet set, String enabled, String restarts) {
        ObjectNode patch = Json.object();
        if (!set.label(Keys.ENABLED_BY_NAMESPACE).equals(enabled))
            patch.putObject("labels").put(Keys.ENABLED_BY_NAMESPACE, enabled.isEmpty() ? null : enabled);
        if (!set.annotation(Keys.NAMESPACE_RESTARTS).equals(restarts))
            patch.putObject("annotations").put(Keys.NAMESPACE_RESTARTS, restarts.isEmpty() ? null : restarts);
        return patch;
    }

    private static LiveSet with(LiveSet set, ObjectNode metadata) {
        return metadata.isEmpty()
                ? set
                : new LiveSet(
                        (ObjectNode) Json.patched(set.json(), Json.object().set("metadata", metadata)));
    }
}
