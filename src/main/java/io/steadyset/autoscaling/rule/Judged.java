package io.steadyset.autoscaling.rule;

import io.steadyset.api.GrowthCause;
import io.steadyset.model.Reading;
import io.steadyset.model.UsageTrace;

/**
 * A claim, its usage, and what follows from them.
 *
 * @param closely whether its kubelet's next reading may come too late, so that a Job should measure it too
 */
public record Judged(Member member, UsageTrace usage, Judgement judgement, boolean closely) {
    public String name() {
        return member.claim().name();
    }

    /** For an Event. */
    public String why(GrowthCause cause) {
        Reading reading = usage.last();
        if (reading == null || cause == GrowthCause.NewMember) return "it is new, and its siblings have that";
        if (cause == GrowthCause.Inodes) return (int) reading.inodesPercent() + "% of its inodes are used";
        return (int) reading.percent() + "% is used"
                + (cause == GrowthCause.Rate ? ", and at the present rate it is full within the horizon" : "");
    }
}
