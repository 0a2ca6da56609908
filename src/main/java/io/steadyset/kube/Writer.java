package io.steadyset.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;

/** Sends every write but a status's, for the dependents and for actions alike. It refuses those that are never meant. */
public record Writer(Api api) {
    /** A write is sent even if it would change nothing that was read: its preconditions show that the read still holds. */
    public ObjectNode write(Write write) {
        if (!isEverMeant(write))
            throw new IllegalArgumentException(
                    write.getClass().getSimpleName() + " " + write.kind().path(write.object()));
        return api.write(write);
    }

    private static boolean isEverMeant(Write write) {
        boolean creates = write instanceof Write.Created;
        Stored object = write.object();
        return switch (write.kind()) {
            // Only a migration creates claims, and each names its set or its volume.
            case CLAIM ->
                !creates
                        || !object.label(Keys.STATEFUL_SET).isEmpty()
                        || object.spec().has("volumeName");
            // Only a migration's placeholder, which never runs.
            case POD -> !creates || object.spec().has("schedulingGates");
            case VOLUME -> write instanceof Write.Patched;
            case JOB -> creates || write instanceof Write.Absent;
            default -> true;
        };
    }
}
