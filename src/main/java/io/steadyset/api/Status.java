package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the status of every kind has. A kind's own status adds all that a new process needs to finish its work. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public class Status {
    public long observedGeneration = -1;
    public @Nullable Phase phase;
    public List<Condition> conditions = List.of();

    public enum Phase {
        Ready,
        Progressing,
        AwaitingApproval,
        Stalled,
        Paused,
        Terminating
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

        @JsonIgnore
        public boolean isTrue() {
            return status.equals("True");
        }
    }

    /** The operations that have a record in this status. */
    public Stream<OperationState> operations() {
        return Stream.empty();
    }

    /** Whether pods are waiting for the operator's next step. */
    public boolean underWay() {
        return operations().anyMatch(OperationState::underWay);
    }

    /** Whether an operation has to be finished before anything else is done to the set. */
    public boolean committed() {
        return operations().anyMatch(OperationState::committed);
    }

    /** The parts that have to be stored before the write that they announce. Other parts only report progress. */
    public List<@Nullable Object> intent() {
        return List.of();
    }

    /** Whether the last reconcile has stalled on a write that was refused. */
    @JsonIgnore
    public boolean isRefused() {
        return condition("Stalled")
                .filter(stalled -> stalled.reason().equals(Reason.RequestRefused.name()))
                .isPresent();
    }

    public Optional<Condition> condition(String type) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }

    /** The plan that is being carried out, or else the last one. Null for a kind that makes none. */
    public @Nullable PlanStatus plan() {
        return null;
    }
}
