package io.steadyset.api;

import java.util.Set;

/** Why a resource is stalled. Each has an entry in docs/troubleshooting.md. */
public enum Reason {
    InvalidSpec,
    NameConflict,
    ClaimFieldImmutable,
    StorageClassNotFound,
    ExpansionNotSupported,
    ExpansionFailed,
    ExpansionStuck,
    QuotaExceeded,
    PartitionedRollout,
    ZombiePods,
    CrashLoop,
    ImageError,
    Unschedulable,
    PodsNotStarting,
    PodsNotStopping,
    PodsCannotBeCreated,
    PodNameTaken,
    RolledBack,
    SelectorConflict,
    DrainTimedOut,
    HookFailed,
    HoldUnavailable,
    RequestRefused,
    StatefulSetNotFound,
    Superseded,
    HeldByFinalizer,
    DoesNotFit,
    CopyFailed,
    VolumeNotNew,
    NothingToMove,
    MigrationInterrupted,
    PodNotReadyAfterMove,
    MoveBlocked,
    JobNotStarting,
    DowntimeTooLong,
    PlacementNotMet,
    NetworkBlocked,
    MaxSizeReached,
    GrowthLimitReached,
    UsageUnknown,
    Overlap,
    NothingSelected,
    UnknownStatus,
    InternalError;

    /** Whether the spec is at fault, so that it can be refused at apply time. The rest may depend on the order of a batch. */
    public boolean isBoundToFail() {
        return Set.of(InvalidSpec, ClaimFieldImmutable, SelectorConflict).contains(this);
    }

    /** Whether it ends a StatefulSetChange, which would otherwise hold up the one that corrects it. */
    public boolean isFinal() {
        return isBoundToFail()
                || Set.of(NameConflict, StorageClassNotFound, ExpansionNotSupported, ExpansionFailed)
                        .contains(this);
    }
}
