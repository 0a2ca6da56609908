package io.steadyset.step;

/** What later operations may not do while one waits or is blocked. Each includes those before it. */
public enum Lock {
    NOTHING,
    RECREATE,
    SELECTOR_CHANGE,
    /** Claims may still grow. */
    ALL_BUT_EXPANSION,
    EVERYTHING;

    public boolean includes(Lock other) {
        return compareTo(other) >= 0;
    }
}
