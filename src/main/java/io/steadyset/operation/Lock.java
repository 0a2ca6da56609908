package io.steadyset.operation;

/** What later operations may not do while one waits or is blocked. Each includes those before it. */
public enum Lock {
    NOTHING,
    RECREATE,
    SELECTOR_CHANGE,
    EVERYTHING;

    public boolean includes(Lock other) {
        return compareTo(other) >= 0;
    }
}
