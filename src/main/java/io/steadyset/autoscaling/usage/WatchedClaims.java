package io.steadyset.autoscaling.usage;

import io.steadyset.model.Kind;
import io.steadyset.model.UsageTrace;
import io.steadyset.model.WatchedClaim;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The claims that reconciles have asked about, and what is known of their usage. */
@Singleton
public final class WatchedClaims {
    private final Map<Watcher, Watch> watches = new ConcurrentHashMap<>();
    /** By the claim's UID. A trace outlasts its watches for a while, since a set is absent during a recreate. */
    private final Map<String, UsageTrace> traces = new ConcurrentHashMap<>();

    private final AtomicBoolean changed = new AtomicBoolean();
    private Set<String> unwatched = Set.of();

    /** One of our resources, or a labelled StatefulSet. */
    public record Watcher(Kind kind, String namespace, String name) {}

    /**
     * @param growable the claims that an autoscaler would grow if it had to
     * @param polled runs after each poll that concerns these claims
     */
    public record Watch(List<WatchedClaim> claims, Set<String> growable, Consumer<Instant> polled) {}

    public void watch(Watcher watcher, List<WatchedClaim> claims) {
        watch(watcher, new Watch(claims, Set.of(), now -> {}));
    }

    public void watch(Watcher watcher, Watch watch) {
        Watch before = watch.claims().isEmpty() ? watches.remove(watcher) : watches.put(watcher, watch);
        if (!watch.claims().equals(before == null ? List.of() : before.claims())) changed.set(true);
    }

    public void forget(Watcher watcher) {
        watch(watcher, List.of());
    }

    public Map<Watcher, Watch> all() {
        return Collections.unmodifiableMap(watches);
    }

    public UsageTrace usage(WatchedClaim claim) {
        return traces.getOrDefault(claim.uid(), UsageTrace.NOT_ASKED);
    }

    void update(WatchedClaim claim, UnaryOperator<UsageTrace> next) {
        traces.put(claim.uid(), next.apply(usage(claim)));
    }

    /** Whether any watch has other claims than at the last call. */
    boolean takeChange() {
        return changed.getAndSet(false);
    }

    /** Drops the traces that nobody has watched at this call and the one before. */
    void sweep() {
        Set<String> idle = new HashSet<>(traces.keySet());
        watches.values().forEach(watch -> watch.claims().forEach(claim -> idle.remove(claim.uid())));
        idle.stream().filter(unwatched::contains).forEach(traces::remove);
        unwatched = idle;
    }
}
