package io.steadyset.dependent;

import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.util.List;
import java.util.Optional;

/**
 * Says which objects of one kind should exist now. A state machine advances its phase in the status, and then has the
 * dependent follow. The SDK's own dependent resources would create a StatefulSet that is absent for its recreate, and would
 * delete the claims that they are not shown.
 *
 * @param <S> what the objects depend on
 */
public interface Dependent<S, T extends Stored> {
    /** From what is wanted and the phase in the status. It makes no request. */
    List<Desired<T>> desired(S subject);

    boolean matches(T actual, Desired<T> desired);

    Kind kind(S subject);

    /** The object of this name, as the reconcile has read it. */
    Optional<T> actual(S subject, String name);

    /** Whether a difference is sent as a merge patch, and not as the whole object. */
    boolean patches(T actual, T desired);

    /** The writes that would bring every object to its desired state. */
    default List<Write> writes(S subject) {
        return desired(subject).stream()
                .flatMap(desired -> write(subject, desired).stream())
                .toList();
    }

    /** Empty if the object matches. */
    default Optional<Write> write(S subject, Desired<T> desired) {
        Kind kind = kind(subject);
        T object = desired.object();
        T actual = actual(subject, object.name()).orElse(null);
        if (actual == null) return desired.exists() ? Optional.of(new Write.Created(kind, object)) : Optional.empty();
        if (matches(actual, desired)) return Optional.empty();
        return Optional.of(
                switch (desired.state()) {
                    case PRESENT ->
                        patches(actual, object)
                                ? Write.patchIfUnchanged(kind, actual, Json.changes(actual.json(), object.json()))
                                : new Write.Replaced(kind, object);
                    case MARKED -> new Write.Patched(kind, actual, Json.changes(actual.json(), object.json()), false);
                    case ABSENT -> Write.deletionIfUnchanged(kind, actual);
                    case ORPHANED -> Write.orphaning(kind, actual);
                });
    }
}
