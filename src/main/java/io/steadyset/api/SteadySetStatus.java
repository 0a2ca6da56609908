package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SteadySet's status. */
@RegisterForReflection
public final class SteadySetStatus extends SetStatus {
    public @Nullable Origin origin;

    /** The Namespace is the second owner of the set and the Services. */
    public @Nullable String namespaceUid;

    /** Set while the ControllerRevision that shows the cascade of a deletion is known to exist. */
    public @Nullable Boolean orphanMarker;

    @JsonProperty("footprint")
    public @Nullable LastKnownSet lastKnown;

    public @Nullable Ending ending;

    /** The API server reads this: while it is set, it denies the StatefulSet controller the deletion of the pods. */
    public @Nullable Boolean held;

    public enum Origin {
        Created,
        TakenOver
    }

    public enum Ending {
        Delete,
        HandBack
    }

    @Override
    public List<@Nullable Object> intent() {
        return Arrays.asList(super.intent(), origin, lastKnown);
    }

    @Override
    public void forgetRestoredObjects() {
        super.forgetRestoredObjects();
        namespaceUid = null;
        orphanMarker = null;
    }
}
