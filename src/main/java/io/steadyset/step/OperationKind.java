package io.steadyset.step;

/** The operations that the metrics count. */
public enum OperationKind {
    EXPANSION,
    RECREATION,
    IN_PLACE,
    REPLACEMENT,
    DRAIN
}
