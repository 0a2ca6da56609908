package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the engine records of its work on a StatefulSet, for a SteadySet and a StatefulSetChange alike. */
@RegisterForReflection
public class SetStatus extends StoppingStatus implements Cloneable {
    /** The resource that this status was written for. It differs after a restore from a backup. */
    public @Nullable String uid;

    public int replicas;
    public int readyReplicas;
    public int updatedReplicas;
    public @Nullable String selector;
    public long restartsAvoided;
    public @Nullable PlanStatus plan;

    @JsonProperty("ledger")
    public @Nullable PodBaseline baseline;

    public @Nullable ExpansionStatus expansion;
    public @Nullable RecreationStatus recreation;
    public @Nullable RefusedRecreation refusedRecreation;

    /** Set while other objects may still have marks of a recreate: their removal was refused, or a backup restored them. */
    public @Nullable Boolean leftovers;

    public @Nullable RolloutStatus rollout;

    @JsonProperty("bridge")
    public @Nullable SelectorChangeStatus selectorChange;

    public @Nullable DrainStatus drain;
    public HealthStatus health = new HealthStatus();

    @Override
    public Stream<OperationState> operations() {
        return Stream.<@Nullable OperationState>of(expansion, recreation, rollout, selectorChange, drain)
                .flatMap(Stream::ofNullable);
    }

    /** A copy in which an operation's record can be replaced. The records themselves are shared. */
    public SetStatus copy() {
        try {
            return (SetStatus) clone();
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public List<@Nullable Object> intent() {
        return Arrays.asList(plan, baseline, rollout, health);
    }

    /** Drops what speaks of objects by their UIDs, all of which a restore from a backup has changed. */
    public void forgetRestoredObjects() {
        baseline = null;
        selectorChange = null;
        drain = null;
        stop = null;
        leftovers = true;
    }

    @Override
    public @Nullable PlanStatus plan() {
        return plan;
    }
}
