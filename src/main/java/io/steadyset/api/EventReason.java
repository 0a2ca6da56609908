package io.steadyset.api;

/** The Events that tell of something that has happened. A condition that turns true sends an Event with its own reason. */
public enum EventReason {
    Created(false),
    TakenOver(false),
    Expanding(false),
    Expanded(false),
    Recreating(false),
    Recreated(false),
    UpdatedInPlace(false),
    ReplacingPod(false),
    HandingOver(false),
    Draining(false),
    Drained(false),
    DrainCancelled(false),
    ClaimDeleted(false),
    HandedBack(false),
    Orphaned(false),
    RestartsAvoided(false),
    Complete(false),
    Moving(false),
    PodStopped(false),
    Replanning(false),
    Moved(false),
    Measuring(false),
    Growing(false),

    RecreateRefused(true),
    Superseded(true),
    OwnerUnchecked(true),
    OwnerLost(true),
    PrecautionRefused(true),
    PodsDeselected(true),
    UnexpectedRestart(true),
    HooksSkipped(true),
    DrainSkipped(true),
    DrainTimedOut(true),
    DrainNotCancelled(true),
    ClaimsKept(true),
    HandedBackMidRollout(true),
    HandedBackOnDelete(true),
    Withdrawn(true),
    CopyInterrupted(true),
    VolumeRetained(true),
    GrowthLowered(true),
    GrowthRecommended(true);

    private final boolean warning;

    EventReason(boolean warning) {
        this.warning = warning;
    }

    public boolean isWarning() {
        return warning;
    }
}
