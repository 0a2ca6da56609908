package io.steadyset.autoscaling;

import io.steadyset.api.AutoscalerStatus;
import io.steadyset.autoscaling.rule.GrowthRule;
import io.steadyset.autoscaling.rule.Judged;
import io.steadyset.autoscaling.rule.Policy;
import io.steadyset.model.Json;
import io.steadyset.model.Reading;
import io.steadyset.model.UsageTrace;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.model.WatchedClaim;
import io.steadyset.step.Next;
import io.steadyset.tables.Given;
import io.steadyset.tables.Transcript;
import java.time.Duration;
import java.util.List;

/** Judges and carries out an autoscaler's row. Its {@code used} has each claim's percentage: a tenth by default, and -1 for none. */
public final class AutoscalerRows {
    private AutoscalerRows() {}

    public static Next run(Transcript transcript) {
        VolumeAutoscaler autoscaler = (VolumeAutoscaler) transcript.given.stored();
        Selection selection = Selection.of(autoscaler, transcript.given, Given.NOW, set -> {});
        List<Judged> judged = new GrowthRule(Policy.of(autoscaler.readSpec()), Duration.ofMinutes(10))
                .judge(
                        selection.members(),
                        claim -> usage(
                                claim,
                                transcript.row.path("used").path(claim.name()).asLong(10)),
                        Given.NOW);
        return new Autoscaling(autoscaler, (AutoscalerStatus) transcript.status(), judged, () -> "copy:1", transcript)
                .run(selection.problems());
    }

    private static UsageTrace usage(WatchedClaim claim, long percent) {
        long bytes = claim.capacity().bytes();
        return UsageTrace.NOT_ASKED.answered(Reading.of(
                        Json.object().put("capacityBytes", bytes).put("usedBytes", bytes * percent / 100),
                        Given.NOW,
                        Duration.ZERO,
                        false)
                .orElse(null));
    }
}
