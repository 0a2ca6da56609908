package io.steadyset.set;

/** What is wanted of a set in this part of a reconcile. Only {@link #FOLLOW_PLAN} needs a plan, or a valid spec. */
public enum Goal {
    /** The set stays as it is. That is the goal before a plan is made, during a pause, and under an invalid spec. */
    KEEP,
    FOLLOW_PLAN,
    /** The SteadySet is being deleted, and takes the set along. */
    DELETE,
    /** The SteadySet is being deleted, and leaves a plain StatefulSet. */
    HAND_BACK,
    /** A StatefulSetChange has been carried out, and leaves nothing of its own on the set. */
    LEAVE_CHANGED,
    /** As {@link #LEAVE_CHANGED}, for a change that has failed or was deleted. The set keeps its pending change. */
    LEAVE
}
