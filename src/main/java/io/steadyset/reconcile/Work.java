package io.steadyset.reconcile;

import io.steadyset.model.Kind;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Goal.Autoscale;
import io.steadyset.operation.Goal.Delete;
import io.steadyset.operation.Goal.End;
import io.steadyset.operation.Goal.Expire;
import io.steadyset.operation.Goal.Finish;
import io.steadyset.operation.Goal.Follow;
import io.steadyset.operation.Goal.HandBack;
import io.steadyset.operation.Goal.InvalidSpec;
import io.steadyset.operation.Goal.Leave;
import io.steadyset.operation.Goal.Migrate;
import io.steadyset.operation.Goal.Observe;
import io.steadyset.operation.Goal.Paused;
import io.steadyset.operation.Goal.Prepare;
import io.steadyset.operation.Goal.Reclaim;
import io.steadyset.operation.Operation;
import io.steadyset.operation.autoscaling.Autoscaling;
import io.steadyset.operation.change.Departure;
import io.steadyset.operation.change.InheritedHold;
import io.steadyset.operation.change.StrategyNote;
import io.steadyset.operation.deletion.Cascade;
import io.steadyset.operation.deletion.OrphanMarker;
import io.steadyset.operation.deletion.Owners;
import io.steadyset.operation.deletion.Remainder;
import io.steadyset.operation.deletion.RequiredMarker;
import io.steadyset.operation.deletion.SetDeletion;
import io.steadyset.operation.deletion.SetHandBack;
import io.steadyset.operation.drain.Drain;
import io.steadyset.operation.expansion.Expansion;
import io.steadyset.operation.migration.Checking;
import io.steadyset.operation.migration.Copying;
import io.steadyset.operation.migration.Expiry;
import io.steadyset.operation.migration.Interruption;
import io.steadyset.operation.migration.Returning;
import io.steadyset.operation.migration.Starting;
import io.steadyset.operation.migration.Stopping;
import io.steadyset.operation.migration.Swapping;
import io.steadyset.operation.migration.Syncing;
import io.steadyset.operation.migration.Yielding;
import io.steadyset.operation.recreation.Curtailment;
import io.steadyset.operation.recreation.Leftovers;
import io.steadyset.operation.recreation.Preparation;
import io.steadyset.operation.recreation.Recreation;
import io.steadyset.operation.retention.ClaimOwners;
import io.steadyset.operation.retention.Evidence;
import io.steadyset.operation.retention.LastKnown;
import io.steadyset.operation.retention.OutdatedDrains;
import io.steadyset.operation.retention.ReusedClaims;
import io.steadyset.operation.retention.WhenDeleted;
import io.steadyset.operation.retention.WhenScaled;
import io.steadyset.operation.rollout.InPlaceUpdate;
import io.steadyset.operation.rollout.PodReplacement;
import io.steadyset.operation.selector.AbandonedSelector;
import io.steadyset.operation.selector.RestoredPods;
import io.steadyset.operation.selector.SelectorChange;
import io.steadyset.operation.selector.TemporaryLabel;
import io.steadyset.operation.service.Services;
import io.steadyset.operation.statefulset.Availability;
import io.steadyset.operation.statefulset.Creation;
import io.steadyset.operation.statefulset.Intent;
import io.steadyset.operation.statefulset.Takeover;
import io.steadyset.operation.statefulset.Update;
import java.util.List;

/**
 * Every operation, with the kinds and the goals that it serves. For one goal they run in this order, which keeps
 * pods and claims safe: claims are marked before a pod can go, Services exist before the set refers to them, claims are
 * patched before the set is recreated, and a pod is replaced last.
 */
@SuppressWarnings("ImmutableEnumChecker") // An operation has no fields.
public enum Work {
    TEMPORARY_LABEL(new TemporaryLabel(), For.BOTH, Observe.class),

    CURTAIL_RECREATE(new Curtailment(), For.CHANGE, Finish.class),
    RECREATE(new Recreation(), For.BOTH, Finish.class),
    UPDATE_IN_PLACE(new InPlaceUpdate(), For.BOTH, Finish.class),

    ORPHAN_MARKER(new OrphanMarker(), For.STEADY_SET, Prepare.class),
    AWAIT_SET(new Availability(), For.STEADY_SET, Prepare.class),
    OWNERS(new Owners(), For.STEADY_SET, Prepare.class),
    INHERIT_HOLD(new InheritedHold(), For.CHANGE, Prepare.class),
    LEFTOVERS(new Leftovers(), For.BOTH, Prepare.class),
    RESTORED_PODS(new RestoredPods(), For.STEADY_SET, Reclaim.class),

    ABANDON_SELECTOR(new AbandonedSelector(), For.STEADY_SET, End.class),
    CHOOSE_ENDING(new Cascade(), For.STEADY_SET, End.class),

    NOTE_STRATEGY(new StrategyNote(), For.CHANGE, Follow.class),
    NOTE_SET(new LastKnown(), For.STEADY_SET, Follow.class, Delete.class),
    NOTE_INTENT(new Intent(), For.BOTH, Follow.class),
    YIELD_TO_MIGRATION(new Yielding(), For.BOTH, Follow.class),
    REUSE_CLAIMS(new ReusedClaims(), For.STEADY_SET, Follow.class),
    TAKE_OVER(new Takeover(), For.STEADY_SET, Follow.class),
    CLAIM_OWNERS(new ClaimOwners(), For.STEADY_SET, Follow.class, Delete.class),
    CLAIM_EVIDENCE(new Evidence(), For.STEADY_SET, Follow.class, Paused.class, Delete.class),
    OUTDATED_DRAINS(new OutdatedDrains(), For.STEADY_SET, Follow.class, Delete.class),
    WHEN_SCALED(new WhenScaled(), For.STEADY_SET, Follow.class),
    REQUIRE_MARKER(new RequiredMarker(), For.STEADY_SET, Follow.class),
    DRAIN(new Drain(), For.STEADY_SET, Follow.class, Paused.class, InvalidSpec.class, Delete.class, HandBack.class),
    SERVICES(new Services(), For.STEADY_SET, Follow.class),
    CREATE(new Creation(), For.STEADY_SET, Follow.class),
    EXPAND(new Expansion(), For.BOTH, Follow.class),
    CHANGE_SELECTOR(new SelectorChange(), For.BOTH, Follow.class),
    START_RECREATE(new Preparation(), For.BOTH, Follow.class),
    UPDATE(new Update(), For.BOTH, Follow.class),
    REPLACE_PODS(new PodReplacement(), For.BOTH, Follow.class),

    DELETE_SET(new SetDeletion(), For.STEADY_SET, Delete.class),
    WHEN_DELETED(new WhenDeleted(), For.STEADY_SET, Delete.class),
    HAND_BACK(new SetHandBack(), For.STEADY_SET, HandBack.class),
    RELEASE_REST(new Remainder(), For.STEADY_SET, Delete.class, HandBack.class),
    LEAVE_SET(new Departure(), For.CHANGE, Leave.class),

    INTERRUPT_MOVE(new Interruption(), For.MIGRATION, Migrate.class),
    CHECK(new Checking(), For.MIGRATION, Migrate.class),
    COPY(new Copying(), For.MIGRATION, Migrate.class),
    STOP_POD(new Stopping(), For.MIGRATION, Migrate.class),
    SYNC(new Syncing(), For.MIGRATION, Migrate.class),
    SWAP(new Swapping(), For.MIGRATION, Migrate.class),
    START_POD(new Starting(), For.MIGRATION, Migrate.class),
    RETURN_POD(new Returning(), For.MIGRATION, Migrate.class),
    EXPIRE_PREVIOUS(new Expiry(), For.MIGRATION, Expire.class),
    AUTOSCALE(new Autoscaling(), For.AUTOSCALER, Autoscale.class);

    private enum For {
        STEADY_SET,
        CHANGE,
        /** A SteadySet and a StatefulSetChange. */
        BOTH,
        MIGRATION,
        AUTOSCALER
    }

    private final Operation operation;
    private final For kinds;
    private final List<Class<?>> goals;

    Work(Operation operation, For kinds, Class<?>... goals) {
        this.operation = operation;
        this.kinds = kinds;
        this.goals = List.of(goals);
    }

    Operation operation() {
        return operation;
    }

    List<Class<?>> goals() {
        return goals;
    }

    boolean serves(Kind kind, Goal goal) {
        return goals.contains(goal.getClass())
                && switch (kinds) {
                    case STEADY_SET -> kind == Kind.STEADY_SET;
                    case CHANGE -> kind == Kind.CHANGE;
                    case BOTH -> kind == Kind.STEADY_SET || kind == Kind.CHANGE;
                    case AUTOSCALER -> kind == Kind.AUTOSCALER;
                    case MIGRATION -> kind == Kind.MIGRATION;
                };
    }
}
