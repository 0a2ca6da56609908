package io.steadyset.set.disruption;

import static java.util.Objects.requireNonNull;

import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which members of a set are down, and why. The pods show all of it, so no feature has to keep a record of its own. */
public record Outages(SetSpec spec, List<Outage> all) {
    public record Outage(String pod, int ordinal, Why why) {}

    public enum Why {
        Absent,
        /** Terminating, or stopped by a migration that keeps its name taken. */
        Stopping,
        Unready,
        /** Ready, but not yet for minReadySeconds. */
        Starting
    }

    /** Lowest ordinal first. */
    public static Outages of(Snapshot snapshot, Instant now) {
        SetSpec spec = requireNonNull(snapshot.set()).setSpec();
        List<Outage> all = new ArrayList<>();
        spec.ordinals().forEach(ordinal -> {
            String name = snapshot.name() + "-" + ordinal;
            why(snapshot.pod(name).orElse(null), spec, now).ifPresent(why -> all.add(new Outage(name, ordinal, why)));
        });
        return new Outages(spec, all);
    }

    private static Optional<Why> why(@Nullable Pod pod, SetSpec spec, Instant now) {
        if (pod == null) return Optional.of(Why.Absent);
        if (pod.terminating()) return Optional.of(Why.Stopping);
        if (!pod.ready()) return Optional.of(Why.Unready);
        return pod.availableAt(now, spec.minReady()) ? Optional.empty() : Optional.of(Why.Starting);
    }

    public Stream<Outage> except(int ordinal) {
        return all.stream().filter(outage -> outage.ordinal() != ordinal);
    }

    /** Under OrderedReady, the controller stops no pod for a scale-down while a member is not ready. */
    public boolean blocksScaleDown(Outage outage) {
        return spec.ordered() && outage.why() != Why.Starting;
    }
}
