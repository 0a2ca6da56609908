package io.steadyset.operator.metrics;

import io.prometheus.client.Collector;
import io.steadyset.step.Tally;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The restart counters of each namespace. A change may be over before its own series are first scraped, and {@code increase()} then sees no step.
 * These are at zero from the moment that the namespace has a StatefulSet.
 */
@SuppressWarnings("deprecation") // Quarkus's Prometheus extension is built on this registry.
final class NamespaceRestarts extends Collector {
    private record Sums(long avoided, long planned, long unexpected) {
        Sums plus(Sums more) {
            return new Sums(avoided + more.avoided, planned + more.planned, unexpected + more.unexpected);
        }
    }

    private static final Sums ZERO = new Sums(0, 0, 0);

    private final Map<String, Sums> counted = new ConcurrentHashMap<>();
    volatile Supplier<Set<String>> namespaces = Set::of;

    void add(String namespace, Tally.Restarts counts) {
        Sums more = new Sums(
                counts.avoided(), counts.restarted().size(), counts.lost().size());
        if (!more.equals(ZERO)) counted.merge(namespace, more, Sums::plus);
    }

    @Override
    public List<MetricFamilySamples> collect() {
        Set<String> all = new TreeSet<>(namespaces.get());
        all.addAll(counted.keySet());
        return List.of(
                family(
                        "avoided_total",
                        "Pods kept running through a change that a plain StatefulSet needs new pods for",
                        all,
                        Sums::avoided),
                family("total", "Pods replaced as planned", all, Sums::planned),
                family(
                        "unexpected_total",
                        "Pods lost during a change that was planned to keep them",
                        all,
                        Sums::unexpected));
    }

    private MetricFamilySamples family(
            String ending, String help, Set<String> all, java.util.function.ToLongFunction<Sums> number) {
        var family = new io.prometheus.client.CounterMetricFamily(
                "steadyset_namespace_pod_restarts_" + ending, help, List.of("resource_namespace"));
        all.forEach(namespace -> family.addMetric(
                List.of(namespace), (double) number.applyAsLong(counted.getOrDefault(namespace, ZERO))));
        return family;
    }
}
