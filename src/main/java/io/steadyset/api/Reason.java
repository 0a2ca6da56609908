package io.steadyset.api;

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
    RolledBack,
    SelectorConflict,
    DrainTimedOut,
    RequestRefused,
    InternalError
}
