package io.steadyset.step;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.EventReason;
import io.steadyset.api.Hook;
import io.steadyset.model.ApiError;
import io.steadyset.model.Problem;
import io.steadyset.model.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that an {@link Operation} can do to the world. Each method acts at once, and a request that fails throws {@link
 * ApiError}. So the line after a write is reached only if that write has landed:
 *
 * <pre>{@code
 * status.recreation = state.in(Phase.Orphaning);   // the status is plain data
 * step.store();                                    // store the intent first,
 * try {
 *     step.write(delete);                          // then write
 * } catch (ApiError e) {
 *     return step.stall(e, "spec", Lock.RECREATE); // a refusal ends only the work that needs the write
 * }
 * step.announce(EventReason.Recreating, "...");
 * return Next.acted(Activity.Recreating, "...");
 * }</pre>
 *
 * The status is also stored at the end of the reconcile. That is enough for whatever a new process could find out again.
 */
public interface Step {
    /** To the second. */
    Instant now();

    /** Reads and dry runs. */
    Cluster cluster();

    /** Returns the object as the server then has it. */
    ObjectNode write(Write write);

    /**
     * Places these HTTP calls together, or picks up their replies. It never waits, so end with {@link Next#polling} while it is
     * empty. Replies are given once, and asking again places the calls again. A call ends after 10 s.
     *
     * @param calls each hook must have a method; see {@link Hook#orMethod}
     * @param pause the least time between two rounds of the same calls
     */
    Optional<List<Reply>> call(List<Call> calls, Duration pause);

    /** The reply to a call that was placed alone, without placing it again. Empty while the call is under way. */
    Optional<Reply> replyTo(Call call);

    /**
     * Whether the set has one of the fleet's turns. The set keeps the turn for as long as each reconcile asks for it, acts or
     * is committed, and none is stalled.
     *
     * @param begun for work that cannot wait any more, and gets a turn past the limit
     */
    boolean turn(boolean begun);

    /**
     * Stores the status, provided that the resource has not changed since it was read. Throws {@link StatusNotStored}.
     *
     * @param progress what the conditions are to say meanwhile; null leaves that as it is
     */
    void store(@Nullable Progress progress);

    /**
     * Stores the status only if the fields that {@link io.steadyset.api.Status#intent} lists, such as the plan, have changed. After
     * a change of any other field, use {@link #store()}.
     */
    void storeIntent();

    /** Stalls the resource for as long as each reconcile reports the problem. */
    void report(Problem problem);

    /** Sends an Event once the status is stored, so that a step which is repeated is announced once. */
    void announce(EventReason reason, String message);

    /** Sends an Event whatever becomes of the status. It is for a write that no later reconcile repeats. */
    void announceNow(EventReason reason, String message);

    void count(Tally tally);

    /** For a refused write that stalls nothing: no event says when the policy has gone. */
    void tryAgainLater();

    /** Whether the last reconciles have failed too, so that an error is unlikely to pass by itself. */
    boolean failing();

    default void store() {
        store(null);
    }

    /** The first write that fails stops the rest. */
    default void write(List<? extends Write> writes) {
        writes.forEach(this::write);
    }

    /** Returns the error if a policy, a quota or validation refuses a write. Any other error is thrown. */
    default Optional<ApiError> tryWrite(Write write) {
        try {
            write(write);
            return Optional.empty();
        } catch (ApiError e) {
            if (!e.refusedOnItsMerits()) throw e;
            return Optional.of(e);
        }
    }

    /** Reports a refusal by a policy, a quota or validation, and blocks what the lock covers. Any other error is thrown. */
    default Next stall(ApiError error, String field, Lock lock) {
        if (!error.refusedOnItsMerits()) throw error;
        report(error.problem(field));
        return new Next.Blocked(lock);
    }
}
