package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A resource's status, and with it all that a new process needs to finish an operation. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public final class Status {
    public long observedGeneration = -1;
    /** The resource that this status was written for. It differs after a restore from a backup. */
    public @Nullable String uid;

    /** The Namespace is the second owner of the set and the Services. */
    public @Nullable String namespaceUid;

    /** Set while the ControllerRevision that shows the cascade of a deletion is known to exist. */
    public @Nullable Boolean orphanMarker;

    public @Nullable Phase phase;
    public List<Condition> conditions = List.of();
    public int replicas;
    public int readyReplicas;
    public int updatedReplicas;
    public @Nullable String selector;
    public @Nullable Origin origin;
    public @Nullable PlanStatus plan;

    @JsonProperty("ledger")
    public @Nullable PodBaseline baseline;

    public @Nullable ExpansionStatus expansion;
    public @Nullable RecreationStatus recreation;
    public @Nullable RefusedRecreation refusedRecreation;
    /** Set while what a recreate put on other objects may still be there: its removal was refused, or it was restored. */
    public @Nullable Boolean leftovers;

    public @Nullable RolloutStatus rollout;

    @JsonProperty("bridge")
    public @Nullable SelectorChangeStatus selectorChange;

    public HealthStatus health = new HealthStatus();
    public @Nullable DrainStatus drain;

    @JsonProperty("footprint")
    public @Nullable LastKnownSet lastKnown;

    public @Nullable Ending ending;
    public long restartsAvoided;
    /** When a StatefulSetChange got its turn. */
    public @Nullable String startedAt;

    public @Nullable Quiet quiet;
    /** Set once the set has a change's template. From then on the template is its owner's again. */
    public @Nullable Boolean templateLanded;

    /** Set if a rollout came with the edit that an automatic change was made for. The change then ends with it. */
    public @Nullable Boolean withRollout;

    /** Set once the set has all of a change, and only the pods' rollout is left. The next change then has its turn. */
    public @Nullable Boolean applied;

    public @Nullable List<MigratedClaim> claims;
    public @Nullable MigrationStatus migration;

    /** How many claims a VolumeAutoscaler looks after. */
    public @Nullable Integer claimCount;

    public @Nullable List<ClaimGrowth> growths;

    /** Since when the set has been settled at this generation. */
    public record Quiet(long generation, String since) {}

    public enum Phase {
        Ready,
        Progressing,
        AwaitingApproval,
        Stalled,
        Paused,
        Terminating
    }

    public enum Origin {
        Created,
        TakenOver
    }

    public enum Ending {
        Delete,
        HandBack
    }

    public record Condition(
            String type,
            String status,
            String reason,
            String message,
            long observedGeneration,
            String lastTransitionTime) {
        /** Another controller's condition may have only its type and status. */
        public Condition {
            reason = Objects.requireNonNullElse(reason, "");
            message = Objects.requireNonNullElse(message, "");
            lastTransitionTime = Objects.requireNonNullElse(lastTransitionTime, "1970-01-01T00:00:00Z");
        }

        public boolean holds() {
            return status.equals("True");
        }
    }

    /** Whether pods are waiting for the operator's next step: without a set, closed for a drain, or held back. */
    public boolean underWay() {
        return (recreation != null && recreation.committed())
                || drain != null
                || rollout != null
                || (migration != null && migration.move != null);
    }

    public Optional<Condition> condition(String type) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }
}
