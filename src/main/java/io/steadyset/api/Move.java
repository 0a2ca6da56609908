package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The move of one ordinal's claims, in one stop of its pod. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public final class Move implements OperationState {
    public int ordinal;
    public Phase phase = Phase.Copying;
    public String since = "";
    public List<Part> parts = List.of();

    /** The UID of the pod that holds the name; empty until it has the finalizer. */
    public String pod = "";

    public String node = "";

    /** When the pod was evicted. Null until then, and for an ordinal that has only a placeholder. */
    public @Nullable String stoppedAt;

    /** Null in a move that was begun by a version that checked nothing. */
    public @Nullable TargetEvidence evidence;

    /** The resource version from which no other pod is known to have had the old volumes, and when that was last checked. */
    public @Nullable String watchedFrom;

    public @Nullable String watchedAt;

    /** How often the last copy has begun again. */
    public int resyncs;
    /** The nodes on which the new volumes may be made; null for the pod's own, or for any. */
    public @Nullable List<String> nodes;
    /** Set if no one pod can mount both the old and the new volumes. */
    public @Nullable Boolean remote;
    /** What admission has accepted for the first Job. The later ones ask for the same. */
    public @Nullable ObjectNode resources;
    /** How often the copy was brought up to date, since the stop had to wait. */
    public int refreshes;

    public enum Phase {
        Copying,
        Stopping,
        Syncing,
        Swapping,
        Starting,
        /** Back to the untouched volumes. */
        Returning
    }

    /** The move of one of the pod's claims. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @RegisterForReflection
    public static final class Part {
        public String claim = "";
        public String uid = "";
        public String template = "";

        /** A digest of what the template asked for when the move began. */
        public String wanted = "";

        /** The claim that has the new volume until the swap. */
        public String incoming = "";

        /** The claim that the old volume gets. */
        public String previous = "";

        /** The PersistentVolumes. */
        public String from = "";

        public String to = "";

        /** Set if a Job that went on to fail had found the new volume empty. That volume is then ours to delete. */
        public @Nullable Boolean foundNew;

        /** The old claim's own VolumeAttributesClass, where the new one is to get it. */
        public @Nullable String attributesClass;

        /** From the swap on: the two claims to create. */
        public @Nullable ObjectNode newClaim;

        public @Nullable ObjectNode previousClaim;
    }

    @Override
    public String title() {
        return "move";
    }

    @Override
    public Phase phase() {
        return phase;
    }

    @Override
    public boolean underWay() {
        return true;
    }
}
