package io.steadyset.operation.retention;

import io.steadyset.api.LastKnownSet;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Notes the set's origin, ordinals and claim templates. They have to be stored before the set loses any. */
public final class LastKnown implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        if (view.goal() instanceof Goal.Follow)
            return note(view, set != null ? set : view.target())
                    .edit(status -> status.origin = view.plan().origin());
        return set == null ? Step.IDLE : note(view, set);
    }

    private static Step note(View view, LiveSet set) {
        SetSpec spec = set.setSpec();
        LastKnownSet before = view.status().lastKnown;
        List<List<Integer>> ranges = new ArrayList<>(before == null ? List.of() : before.ordinals());
        if (spec.replicas() > 0) ranges.add(List.of(spec.firstOrdinal(), spec.firstOrdinal() + spec.replicas()));
        LastKnownSet noted = new LastKnownSet(
                Json.copy(spec.selector().json()),
                spec.claimNames().stream().sorted().toList(),
                joined(ranges));
        return Step.begin().edit(status -> status.lastKnown = noted);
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
