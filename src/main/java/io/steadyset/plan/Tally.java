package io.steadyset.plan;

import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.Ledger;
import io.steadyset.api.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What became of the pods during a plan: the source of the restart counters. */
public record Tally(@Nullable Cause spared, int avoided, List<Cause> restarted, List<String> lost) {

    /** Starts a ledger, or extends the one that an unfinished plan left. */
    public static Ledger open(@Nullable Ledger ledger, Snapshot snapshot, List<Change> changes) {
        Map<String, Ledger.Entry> entries = new LinkedHashMap<>();
        if (ledger != null) ledger.pods().forEach(entry -> entries.put(entry.name(), entry));
        LiveSet set = snapshot.set();
        snapshot.standingPods().forEach(pod -> {
            Optional<Cause> planned = changes.stream()
                    .filter(change -> change.pods().contains(pod.name()))
                    .map(Change::cause)
                    .findFirst();
            // A rollout that is already under way will take this pod whatever the plan does.
            boolean due = set != null
                    && set.observed()
                    && set.setSpec().rolls(pod.ordinal())
                    && !pod.revision().equals(set.updateRevision());
            Ledger.Entry entry = entries.get(pod.name());
            if (entry == null && (planned.isPresent() || (ledger == null && pod.running()))) {
                entries.put(
                        pod.name(),
                        new Ledger.Entry(
                                pod.name(),
                                pod.uid(),
                                pod.restartCount(),
                                planned.orElse(due ? Cause.Template : null)));
            } else if (entry != null
                    && entry.planned() == null
                    && (planned.isPresent() || (due && restartWasAskedFor(set, pod)))) {
                entries.put(
                        pod.name(),
                        new Ledger.Entry(
                                entry.name(), entry.uid(), entry.restartCount(), planned.orElse(Cause.Template)));
            }
        });
        // A pod that is scaled away is not lost, even if it is scaled back before the plan ends.
        if (set != null) entries.keySet().removeIf(name -> !set.setSpec().hasOrdinal(Ordinals.of(name)));
        return new Ledger(List.copyOf(entries.values()), ledger == null ? null : ledger.spared());
    }

    /** Notes that a change was made which a plain StatefulSet would have needed new pods for. */
    public static void spare(Status status, Cause cause) {
        Ledger ledger = status.ledger;
        if (ledger != null && ledger.spared() == null && cause.spares())
            status.ledger = new Ledger(ledger.pods(), cause);
    }

    public static Tally close(Ledger ledger, Snapshot snapshot) {
        int avoided = 0;
        List<Cause> restarted = new ArrayList<>();
        List<String> lost = new ArrayList<>();
        for (Ledger.Entry before : ledger.pods()) {
            Optional<Pod> same =
                    snapshot.pod(before.name()).filter(pod -> pod.uid().equals(before.uid()) && !pod.terminating());
            if (same.isPresent()) {
                if (ledger.spared() != null && same.get().restartCount() == before.restartCount()) avoided++;
            } else if (before.planned() != null) {
                restarted.add(before.planned());
            } else {
                lost.add(before.name());
            }
        }
        return new Tally(ledger.spared(), avoided, restarted, lost);
    }

    private static boolean restartWasAskedFor(@Nullable LiveSet set, Pod pod) {
        String asked = set == null
                ? ""
                : set.setSpec()
                        .template()
                        .at("/metadata/annotations")
                        .path(Keys.RESTARTED_AT)
                        .asText();
        return !asked.isEmpty() && !asked.equals(pod.annotation(Keys.RESTARTED_AT));
    }
}
