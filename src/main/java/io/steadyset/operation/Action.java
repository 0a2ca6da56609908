package io.steadyset.operation;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.GrowthCause;
import io.steadyset.api.Status;
import io.steadyset.model.ApiError;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Target;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One part of a {@link Step}. */
public sealed interface Action {
    /** For the resource's status, and the Events and counts that follow it. */
    sealed interface Entry extends Action {}

    record Edit(Consumer<Status> change) implements Entry {}

    /**
     * Writes the status.
     *
     * @param progress what it is to say is under way, if not what it said
     * @param ifIntentIsNew whether a status that differs only in matters of progress is left for later
     */
    record Store(@Nullable Progress progress, boolean ifIntentIsNew, Function<ApiError, Step> failed)
            implements Entry {}

    /** Stalls the resource for as long as each reconcile reports this. */
    record Report(Problem problem) implements Entry {}

    /** @param awaitsStatus whether it is sent only once the status is stored */
    record Event(String type, String reason, String message, boolean awaitsStatus) implements Entry {}

    /** Counted once the status is stored. */
    record Count(OperationKind operation, Result result, String startedAt) implements Entry {}

    /** The same for a migration's move. Its time down is null if no pod was seen to come back */
    record Moved(long bytes, @Nullable Duration down) implements Entry {}

    /** An autoscaler's growth of one claim. The claim has the record of it, so it is counted whatever becomes of the status. */
    record Grown(GrowthCause cause) implements Entry {}

    /** For a refused write that stalls nothing: no event says when the policy has gone. */
    record TryAgainLater() implements Entry {}

    /** The first target that fails stops the rest, and {@code failed} says what is done instead. */
    record Write(List<Target> targets, boolean dryRun, Function<ApiError, Step> failed) implements Action {}

    /** Places a drain call, or picks up its reply. It never waits. */
    record Call(Pod pod, JsonNode call, String defaultMethod) implements Action {}

    /** What follows at once, on the server's answers. */
    record Decide(Function<Answers, Step> next) implements Action {}
}
