package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import org.jspecify.annotations.Nullable;

/** The SteadySet that owns a set, or is about to, with the status that this reconcile edits. */
public record Owner(SteadySet resource, SteadySetSpec spec, SteadySetStatus status) {
    public static Owner of(SteadySet resource) {

        return new Owner(resource, resource.readSpec(), resource.readStatus());
    }

    public boolean owns(@Nullable Stored object) {
        return object != null && Ownership.owns(resource, object);
    }

    /** Whether the set has yet to be taken over. A set that an earlier version marked has the owner label, but no origin. */
    public boolean isForeign(LiveSet set) {
        return !owns(set)
                && (!set.hasSteadySet() || !set.annotation(Keys.ORIGIN).isEmpty());
    }

    /** Whether a tool has put its own StatefulSet in the SteadySet's place. That manifest then says what the set is to be. */
    public boolean isReplacedBy(LiveSet set) {
        return status.origin == SteadySetStatus.Origin.Created && Ownership.isInstalledByAnother(set);
    }

    /** A copy of the object with this owner's marks. */
    public ObjectNode marked(Stored object, SteadySetStatus.Origin origin) {
        ObjectNode copy = object.json().deepCopy();
        Ownership.mark(copy, resource, origin, status.namespaceUid);
        return copy;
    }
}
