package io.steadyset.step;

/** What later operations may not do while one waits or is blocked. Each lock also blocks all that those before it block. */
public enum Lock {
    NOTHING,
    /** No recreate starts. */
    RECREATE,
    /** No change of selector advances. */
    SELECTOR_CHANGE,
    /** No operation runs but the growth of claims. */
    ALL_BUT_EXPANSION,
    EVERYTHING;

    public boolean includes(Lock other) {
        return compareTo(other) >= 0;
    }
}
