package io.steadyset.operation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Status;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** A reconcile's status, as the state machines use it: they change it, and commit before the step that it announces. */
public interface Journal {
    Stored resource();

    /** An owner reference to the resource. */
    ObjectNode reference();

    Status status();

    /** Now, to the second. */
    Instant now();

    /** Writes the status if it has changed, unless the resource has changed since it was read. */
    void commit();

    /** The same, saying what is under way. */
    Progress commit(Progress step);

    /** Annotates the resource, unless it has changed since it was read. */
    void annotate(String key, String value);

    /** Stalls the resource for as long as each reconcile reports this. */
    void report(Problem problem);

    /**
     * Runs work that nothing else depends on. A refused write is reported, so that the caller can go on. A refusal of the
     * status ends the reconcile, since the work may be half done.
     *
     * @param field what the problem names if the server names none
     * @return empty if there was nothing to do, or a write was refused
     */
    Optional<Progress> unlessRefused(String field, Supplier<Optional<Progress>> work);

    /** For a refused write that stalls nothing: no event says when the policy has gone. */
    void tryAgainLater();

    /** Sends an Event once the status is committed. */
    void announce(String reason, String message);

    void warn(String reason, String message);

    /** Counts an operation once the status is committed. */
    void finished(OperationKind operation, Result result, String startedAt);
}
