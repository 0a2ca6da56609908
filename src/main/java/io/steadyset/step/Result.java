package io.steadyset.step;

/** How an operation has ended. */
public enum Result {
    SUCCESS,
    FAILURE,
    SUPERSEDED
}
