package io.steadyset.owned;

import io.steadyset.owned.deletion.Cascade;
import io.steadyset.owned.deletion.OrphanMarker;
import io.steadyset.owned.deletion.Owners;
import io.steadyset.owned.deletion.Remainder;
import io.steadyset.owned.deletion.RequiredMarker;
import io.steadyset.owned.deletion.SetDeletion;
import io.steadyset.owned.deletion.SetHandBack;
import io.steadyset.owned.retention.ClaimOwners;
import io.steadyset.owned.retention.Evidence;
import io.steadyset.owned.retention.LastKnown;
import io.steadyset.owned.retention.OutdatedDrains;
import io.steadyset.owned.retention.ReusedClaims;
import io.steadyset.owned.retention.WhenDeleted;
import io.steadyset.owned.retention.WhenScaled;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.drain.Drain;
import io.steadyset.set.engine.SetOperation;
import io.steadyset.step.Next;
import io.steadyset.step.Operation;
import io.steadyset.step.Step;
import java.util.List;

/** The operations that only a SteadySet has, and the order in which they run for each purpose. */
@SuppressWarnings("ImmutableEnumChecker") // An operation has no fields.
public enum OwnedOperation implements Operation<ManagedSet> {
    ORPHAN_MARKER(OrphanMarker::run),
    AWAIT_SET(Availability::run),
    OWNERS(Owners::run),
    ABANDON_SELECTOR(AbandonedSelector::run),
    CHOOSE_ENDING(Cascade::run),
    NOTE_SET(LastKnown::run),
    REUSE_CLAIMS(ReusedClaims::run),
    TAKE_OVER(Takeover::run),
    CLAIM_OWNERS(ClaimOwners::run),
    CLAIM_EVIDENCE(Evidence::run),
    OUTDATED_DRAINS(OutdatedDrains::run),
    WHEN_SCALED(WhenScaled::run),
    REQUIRE_MARKER(RequiredMarker::run),
    DRAIN(Drain::run),
    DELETE_SET(SetDeletion::run),
    WHEN_DELETED(WhenDeleted::run),
    HAND_BACK(SetHandBack::run),
    RELEASE_REST(Remainder::run);

    /** Repairs the owner references and marks on which a plan and a deletion rely. */
    public static final List<Operation<ManagedSet>> PREPARING =
            List.of(ORPHAN_MARKER, AWAIT_SET, OWNERS, SetOperation.LEFTOVERS);

    /** These run before the dependents follow the plan, so that claims are marked before a pod can go. */
    public static final List<Operation<ManagedSet>> FOLLOWING = List.of(
            NOTE_SET,
            SetOperation.NOTE_INTENT,
            SetOperation.YIELD_TO_MIGRATION,
            REUSE_CLAIMS,
            TAKE_OVER,
            CLAIM_OWNERS,
            CLAIM_EVIDENCE,
            OUTDATED_DRAINS,
            WHEN_SCALED,
            REQUIRE_MARKER,
            DRAIN);

    public static final List<Operation<ManagedSet>> PAUSED = List.of(CLAIM_EVIDENCE, DRAIN);

    /** Decides whether the SteadySet's deletion deletes the set or hands it back. */
    public static final List<Operation<ManagedSet>> ENDING = List.of(ABANDON_SELECTOR, CHOOSE_ENDING);

    public static final List<Operation<ManagedSet>> DELETING = List.of(
            NOTE_SET, CLAIM_OWNERS, CLAIM_EVIDENCE, OUTDATED_DRAINS, DRAIN, DELETE_SET, WHEN_DELETED, RELEASE_REST);

    public static final List<Operation<ManagedSet>> HANDING_BACK = List.of(DRAIN, HAND_BACK, RELEASE_REST);

    private final Operation<ManagedSet> operation;

    OwnedOperation(Operation<ManagedSet> operation) {
        this.operation = operation;
    }

    @Override
    public Next run(ManagedSet set, Step step) {
        return operation.run(set, step);
    }
}
