package io.steadyset.dependent;

import io.steadyset.model.Stored;

/** What one named object should be. An object that nothing names is untouched, so nothing is deleted by omission. */
public record Desired<T extends Stored>(State state, T object) {
    public enum State {
        /** Created if it is absent. An update holds only for the version that was read. */
        PRESENT,
        /** Has this metadata. The update holds whatever else has changed in the object. */
        MARKED,
        ABSENT,
        /** Absent, with what it owns left in place. */
        ORPHANED
    }

    public static <T extends Stored> Desired<T> present(T object) {
        return new Desired<>(State.PRESENT, object);
    }

    public static <T extends Stored> Desired<T> absent(T object) {
        return new Desired<>(State.ABSENT, object);
    }

    public boolean exists() {
        return state == State.PRESENT || state == State.MARKED;
    }
}
