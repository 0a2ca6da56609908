package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** What a VolumeMigration has to remember in addition to its plan and {@code status.claims}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public final class MigrationState {
    /** Part of the names of Jobs and incoming claims, so that no earlier attempt passes for this one. */
    public int attempt;

    /** Jobs in a row whose pod went away with no result. */
    public int jobsLost;

    /** How often the present move has begun again for another size or class. */
    public int replans;

    public @Nullable Move move;
    /** Since when it has waited for an edit of the claim templates. */
    public @Nullable String editAwaitedSince;

    /** Set from the end of a move that had a pod down, until the StatefulSet controller has been woken. */
    public @Nullable Boolean held;

    /** Why it ends, once the pod is back. */
    public @Nullable Failure failure;

    public record Failure(Reason reason, String field, String cause, String remedy) {}
}
