package io.steadyset.set.plan;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.PodBaseline;
import io.steadyset.api.SetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.step.Tally;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What became of the pods during a plan: the source of the restart counters. */
public final class RestartCounts {
    private RestartCounts() {}

    /** Starts a baseline, or brings up to date the one that an unfinished plan left. */
    public static PodBaseline open(@Nullable PodBaseline baseline, Snapshot snapshot, List<Change> changes) {
        Map<String, PodBaseline.Entry> entries = new LinkedHashMap<>();
        List<Cause> restarted = new ArrayList<>(baseline == null ? List.of() : baseline.restarted());
        if (baseline != null) baseline.pods().forEach(entry -> entries.put(entry.name(), entry));
        LiveSet set = snapshot.set();
        snapshot.standingPods().forEach(pod -> {
            Cause planned = changes.stream()
                    .filter(change -> change.pods().contains(pod.name()))
                    .map(Change::cause)
                    .findFirst()
                    .orElse(null);
            PodBaseline.Entry entry = entries.get(pod.name());
            if (entry == null && baseline == null && planned == null && pod.running()) {
                // A rollout that is already under way will take this pod whatever the plan does.
                boolean due = set != null
                        && set.observed()
                        && set.setSpec().rolls(pod.ordinal())
                        && !pod.revision().equals(set.updateRevision());
                entries.put(pod.name(), entry(pod, due ? Cause.Template : null));
            } else if (planned != null
                    && (entry == null || entry.planned() == null || !entry.uid().equals(pod.uid()))) {
                if (entry != null && entry.planned() != null) restarted.add(entry.planned());
                entries.put(pod.name(), entry(pod, planned));
            }
        });
        // A pod that is scaled away is not lost, even if it is scaled back before the plan ends.
        if (set != null) entries.keySet().removeIf(name -> !set.setSpec().hasOrdinal(Ordinals.of(name)));
        return new PodBaseline(
                List.copyOf(entries.values()),
                baseline == null ? null : baseline.spared(),
                restarted,
                baseline == null ? restartedAt(snapshot) : baseline.restartedAt());
    }

    /** Notes that a change was made which a plain StatefulSet would have needed new pods for. */
    public static void spare(SetStatus status, Cause cause) {
        PodBaseline baseline = status.baseline;
        if (baseline != null && baseline.spared() == null && cause.spares())
            status.baseline = new PodBaseline(baseline.pods(), cause, baseline.restarted(), baseline.restartedAt());
    }

    public static Tally.Restarts close(PodBaseline baseline, Snapshot snapshot) {
        int avoided = 0;
        List<Cause> restarted = new ArrayList<>(baseline.restarted());
        List<String> lost = new ArrayList<>();
        boolean restartWasAskedFor =
                !restartedAt(snapshot).isEmpty() && !restartedAt(snapshot).equals(baseline.restartedAt());
        for (PodBaseline.Entry before : baseline.pods()) {
            Optional<Pod> same =
                    snapshot.pod(before.name()).filter(pod -> pod.uid().equals(before.uid()) && !pod.terminating());
            if (same.isPresent()) {
                // A pod that a partition kept from an in-place change was spared nothing.
                boolean reached = !(baseline.spared() == Cause.PodMetadata || baseline.spared() == Cause.Resources)
                        || (snapshot.set() != null
                                && same.get().revision().equals(snapshot.set().updateRevision()));
                if (baseline.spared() != null
                        && reached
                        && same.get().running()
                        && same.get().restartCount() == before.restartCount()) avoided++;
            } else if (before.planned() != null || restartWasAskedFor) {
                restarted.add(requireNonNullElse(before.planned(), Cause.Template));
            } else {
                lost.add(before.name());
            }
        }
        return new Tally.Restarts(baseline.spared(), avoided, restarted, lost);
    }

    private static PodBaseline.Entry entry(Pod pod, @Nullable Cause planned) {
        return new PodBaseline.Entry(pod.name(), pod.uid(), pod.restartCount(), planned);
    }

    private static String restartedAt(Snapshot snapshot) {
        return snapshot.set() == null
                ? ""
                : snapshot.set()
                        .setSpec()
                        .template()
                        .at("/metadata/annotations")
                        .path(Keys.RESTARTED_AT)
                        .asText();
    }
}
