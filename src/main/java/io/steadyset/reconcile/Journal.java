package io.steadyset.reconcile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Status;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.operation.Action;
import java.time.Instant;

/** A resource and its status in the course of one reconcile. */
public interface Journal {
    Kind kind();

    /** The resource itself, as it was last read or written. */
    Stored stored();

    /** The same, named after its set. */
    Stored resource();

    Status status();

    /** Now, to the second. */
    Instant now();

    /** A store holds only if the resource has not changed since it was read. */
    void enter(Action.Entry entry);

    /** Takes the answer to a write of the resource itself. */
    void wrote(ObjectNode resource);
}
