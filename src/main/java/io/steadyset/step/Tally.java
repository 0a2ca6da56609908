package io.steadyset.step;

import io.steadyset.api.Cause;
import io.steadyset.api.GrowthCause;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something for the metrics. It is counted once the status is stored, so that a step which is repeated counts once. */
public sealed interface Tally {
    record Ended(OperationKind operation, Result result, String startedAt) implements Tally {}

    /**
     * What became of the pods during a plan.
     *
     * @param spared the kind of change that the avoided restarts count for
     * @param lost the pods that went away although the plan kept them
     */
    record Restarts(@Nullable Cause spared, int avoided, List<Cause> restarted, List<String> lost) implements Tally {}

    /** @param down null if no pod was seen to come back */
    record Moved(long bytes, @Nullable Duration down) implements Tally {}

    /** The claim has the record of an autoscaler's growth, so this one is counted whatever becomes of the status. */
    record Grown(GrowthCause cause) implements Tally {}
}
