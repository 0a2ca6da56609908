package io.steadyset.owned.retention;

import io.steadyset.api.LastKnownSet;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.set.Goal;
import io.steadyset.set.ManagedSet;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Notes the set's origin, ordinals and claim templates. They have to be stored before the set loses any. */
public final class LastKnown {
    private LastKnown() {}

    public static Next run(ManagedSet set, Step step) {
        SteadySetStatus status = set.owner().status();
        if (set.goal() == Goal.FOLLOW_PLAN) status.origin = set.plan().origin();
        if (set.live() != null)
            status.lastKnown = widened(status.lastKnown, set.present().setSpec());
        else if (set.goal() == Goal.FOLLOW_PLAN)
            status.lastKnown = widened(status.lastKnown, set.target().setSpec());
        return Next.IDLE;
    }

    private static LastKnownSet widened(@Nullable LastKnownSet before, SetSpec spec) {
        List<List<Integer>> ranges = new ArrayList<>(before == null ? List.of() : before.ordinals());
        if (spec.replicas() > 0) ranges.add(List.of(spec.firstOrdinal(), spec.firstOrdinal() + spec.replicas()));
        return new LastKnownSet(
                Json.copy(spec.selector().json()),
                spec.claimNames().stream().sorted().toList(),
                joined(ranges));
    }

    private static List<List<Integer>> joined(List<List<Integer>> ranges) {
        ranges.sort(Comparator.comparing(range -> range.get(0)));
        List<List<Integer>> joined = new ArrayList<>();
        for (List<Integer> range : ranges) {
            int last = joined.size() - 1;
            if (last < 0 || range.get(0) > joined.get(last).get(1)) joined.add(range);
            else
                joined.set(
                        last,
                        List.of(
                                joined.get(last).get(0),
                                Math.max(joined.get(last).get(1), range.get(1))));
        }
        return joined;
    }
}
