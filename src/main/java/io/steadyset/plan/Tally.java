package io.steadyset.plan;

import static java.util.Objects.requireNonNullElse;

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

    /** Starts a ledger, or brings up to date the one that an unfinished plan left. */
    public static Ledger open(@Nullable Ledger ledger, Snapshot snapshot, List<Change> changes) {
        Map<String, Ledger.Entry> entries = new LinkedHashMap<>();
        List<Cause> restarted = new ArrayList<>(ledger == null ? List.of() : ledger.restarted());
        if (ledger != null) ledger.pods().forEach(entry -> entries.put(entry.name(), entry));
        LiveSet set = snapshot.set();
        snapshot.standingPods().forEach(pod -> {
            Cause planned = changes.stream()
                    .filter(change -> change.pods().contains(pod.name()))
                    .map(Change::cause)
                    .findFirst()
                    .orElse(null);
            Ledger.Entry entry = entries.get(pod.name());
            if (entry == null && ledger == null && planned == null && pod.running()) {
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
        return new Ledger(
                List.copyOf(entries.values()),
                ledger == null ? null : ledger.spared(),
                restarted,
                ledger == null ? restartedAt(snapshot) : ledger.restartedAt());
    }

    /** Notes that a change was made which a plain StatefulSet would have needed new pods for. */
    public static void spare(Status status, Cause cause) {
        Ledger ledger = status.ledger;
        if (ledger != null && ledger.spared() == null && cause.spares())
            status.ledger = new Ledger(ledger.pods(), cause, ledger.restarted(), ledger.restartedAt());
    }

    public static Tally close(Ledger ledger, Snapshot snapshot) {
        int avoided = 0;
        List<Cause> restarted = new ArrayList<>(ledger.restarted());
        List<String> lost = new ArrayList<>();
        boolean restartWasAskedFor =
                !restartedAt(snapshot).isEmpty() && !restartedAt(snapshot).equals(ledger.restartedAt());
        for (Ledger.Entry before : ledger.pods()) {
            Optional<Pod> same =
                    snapshot.pod(before.name()).filter(pod -> pod.uid().equals(before.uid()) && !pod.terminating());
            if (same.isPresent()) {
                // A pod that a partition kept from an in-place change was spared nothing.
                boolean reached = !(ledger.spared() == Cause.PodMetadata || ledger.spared() == Cause.Resources)
                        || (snapshot.set() != null
                                && same.get().revision().equals(snapshot.set().updateRevision()));
                if (ledger.spared() != null
                        && reached
                        && same.get().running()
                        && same.get().restartCount() == before.restartCount()) avoided++;
            } else if (before.planned() != null || restartWasAskedFor) {
                restarted.add(requireNonNullElse(before.planned(), Cause.Template));
            } else {
                lost.add(before.name());
            }
        }
        return new Tally(ledger.spared(), avoided, restarted, lost);
    }

    private static Ledger.Entry entry(Pod pod, @Nullable Cause planned) {
        return new Ledger.Entry(pod.name(), pod.uid(), pod.restartCount(), planned);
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
