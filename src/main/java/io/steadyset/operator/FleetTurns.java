package io.steadyset.operator;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets a few sets of the whole fleet restart or move pods at a time, and the others in the order in which they came. All resources
 * of one set share its turn, since one may be waiting for another.
 */
final class FleetTurns {
    /** After the operator's start, the work that an earlier process began gets this long to claim its turns again. */
    private static final Duration RESUMING = Duration.ofSeconds(3);

    private record Asker(Object set, Runnable wake) {}

    private final int limit;
    private final InstantSource clock;
    private final Map<Object, Asker> holders = new HashMap<>();
    private final Map<Object, Asker> line = new LinkedHashMap<>();
    private @Nullable Instant started;

    FleetTurns(int limit, InstantSource clock) {
        this.limit = Math.max(1, limit);
        this.clock = clock;
    }

    /** To be called for each reconcile. */
    synchronized void noteRunning() {
        if (started == null) started = clock.instant();
    }

    /** @param wake is run when a turn may have come */
    synchronized boolean take(Object resource, Object set, boolean begun, Runnable wake) {
        Asker asker = new Asker(set, wake);
        if (!holders.containsKey(resource)) line.put(resource, asker);
        boolean resuming = started == null || clock.instant().isBefore(started.plus(RESUMING));
        if (!begun
                && holders.values().stream().noneMatch(holder -> holder.set.equals(set))
                && (resuming || next().noneMatch(next -> next.set.equals(set)))) return false;
        line.remove(resource);
        holders.put(resource, asker);
        return true;
    }

    /** Gives up the turn, or the place in line. */
    void leave(Object resource) {
        List<Asker> next;
        synchronized (this) {
            boolean held = holders.remove(resource) != null;
            next = line.remove(resource) != null || held ? next().toList() : List.of();
        }
        next.forEach(asker -> asker.wake.run());
    }

    private Stream<Asker> next() {
        return line.values().stream()
                .limit(Math.max(
                        0,
                        limit
                                - holders.values().stream()
                                        .map(Asker::set)
                                        .distinct()
                                        .count()));
    }
}
