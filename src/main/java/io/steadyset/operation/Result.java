package io.steadyset.operation;

/** How an operation has ended. */
public enum Result {
    SUCCESS,
    FAILURE,
    SUPERSEDED
}
