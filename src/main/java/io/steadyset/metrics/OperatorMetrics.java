package io.steadyset.metrics;

import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import io.steadyset.api.Cause;
import io.steadyset.api.Status;
import io.steadyset.cluster.Journal.Operation;
import io.steadyset.cluster.Journal.Result;
import io.steadyset.cluster.Kind;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds the per-resource series at each scrape. They thus start at zero and go with the resource,
 * and between scrapes cost a few numbers instead of a registered meter each.
 */
@Singleton
@SuppressWarnings("deprecation") // Quarkus's Prometheus extension is built on this registry.
public final class OperatorMetrics extends Collector {
    private record Key(String kind, String namespace, String name) {
        List<String> labels(String... more) {
            return Stream.concat(Stream.of(kind, namespace, name), Stream.of(more))
                    .toList();
        }
    }

    private static final Key LABEL_NAMES = new Key("kind", "resource_namespace", "name");

    private final Map<Key, ResourceMetrics> resources = new ConcurrentHashMap<>();
    private final PrometheusMeterRegistry registry;

    OperatorMetrics(PrometheusMeterRegistry registry) {
        this.registry = registry;
        registry.getPrometheusRegistry().register(this);
        for (Operation operation : Operation.values()) {
            for (Result result : Result.values()) timer(operation, result);
        }
    }

    public ResourceMetrics of(Kind kind, String namespace, String name) {
        return resources.computeIfAbsent(new Key(kind.title(), namespace, name), key -> new ResourceMetrics(this));
    }

    public void forget(Kind kind, String namespace, String name) {
        resources.remove(new Key(kind.title(), namespace, name));
    }

    Timer timer(Operation operation, Result result) {
        return Timer.builder("steadyset.operation.duration")
                .description("How long operations took, to the second")
                .tags("operation", label(operation), "result", label(result))
                .serviceLevelObjectives(IntStream.of(1, 5, 15, 60, 300, 900, 3600)
                        .mapToObj(Duration::ofSeconds)
                        .toArray(Duration[]::new))
                .register(registry);
    }

    @Override
    public List<MetricFamilySamples> collect() {
        var avoided = new CounterMetricFamily(
                "steadyset_pod_restarts_avoided_total",
                "Pods kept running through a change that a plain StatefulSet needs new pods for",
                LABEL_NAMES.labels("reason"));
        var restarts = new CounterMetricFamily(
                "steadyset_pod_restarts_total", "Pods replaced as planned", LABEL_NAMES.labels("reason"));
        var unexpected = new CounterMetricFamily(
                "steadyset_pod_restarts_unexpected_total",
                "Pods lost during a change that was planned to keep them",
                LABEL_NAMES.labels());
        var operations = new CounterMetricFamily(
                "steadyset_operations_total", "Operations that have ended", LABEL_NAMES.labels("operation", "result"));
        var requested = new GaugeMetricFamily(
                "steadyset_volume_requested_bytes", "The size that a claim asks for", LABEL_NAMES.labels("claim"));
        var capacity = new GaugeMetricFamily(
                "steadyset_volume_capacity_bytes", "The size that a claim has", LABEL_NAMES.labels("claim"));
        var phases = new GaugeMetricFamily(
                "steadyset_phase", "1 for the resource's phase, 0 for the others", LABEL_NAMES.labels("phase"));
        var zombies = new GaugeMetricFamily(
                "steadyset_zombie_pods", "Pods that run but are dead inside", LABEL_NAMES.labels());
        resources.forEach((key, resource) -> {
            zombies.addMetric(key.labels(), (double) resource.zombies);
            for (Cause cause : Cause.values()) {
                if (cause.spares())
                    avoided.addMetric(
                            key.labels(cause.name()),
                            resource.avoided.getOrDefault(cause, 0L).doubleValue());
                if (cause.restarts())
                    restarts.addMetric(
                            key.labels(cause.name()),
                            resource.restarts.getOrDefault(cause, 0L).doubleValue());
            }
            unexpected.addMetric(key.labels(), resource.unexpected.doubleValue());
            for (Operation operation : Operation.values()) {
                for (Result result : Result.values()) {
                    operations.addMetric(
                            key.labels(label(operation), label(result)),
                            resource.operations
                                    .getOrDefault(new ResourceMetrics.Outcome(operation, result), 0L)
                                    .doubleValue());
                }
            }
            for (ResourceMetrics.Volume volume : resource.volumes) {
                requested.addMetric(key.labels(volume.claim()), volume.requested());
                capacity.addMetric(key.labels(volume.claim()), volume.capacity());
            }
            for (Status.Phase phase : Status.Phase.values())
                phases.addMetric(key.labels(phase.name()), phase == resource.phase ? 1 : 0);
        });
        return List.of(avoided, restarts, unexpected, operations, requested, capacity, phases, zombies);
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
