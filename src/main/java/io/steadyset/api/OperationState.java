package io.steadyset.api;

/** The record of one operation in a status. */
public interface OperationState {
    /** The field of the status that has this record, in the words of the docs. */
    String title();

    Enum<?> phase();

    /** Whether pods are waiting for its next step: without a set, closed for a drain, or kept from rolling. */
    default boolean underWay() {
        return committed();
    }

    /**
     * Whether an edit, a pause and a deletion all have to wait for its end. {@code Engine.resume} then runs that operation alone,
     * and has to know it. Any other operation resumes by running in each reconcile.
     */
    default boolean committed() {
        return false;
    }
}
