package io.steadyset.operator.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.steadyset.api.GrowthCause;
import io.steadyset.autoscaling.usage.WatchedClaims;
import io.steadyset.model.Kind;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Result;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds the per-resource series at each scrape. They thus start at zero and go with the resource,
 * and between scrapes cost a few numbers instead of a registered meter each.
 */
@Singleton
@SuppressWarnings("deprecation") // Quarkus's Prometheus extension is built on this registry.
public final class OperatorMetrics extends Collector {
    private record Key(Kind kind, String namespace, String name) {
        List<String> labels(List<String> more) {
            return Stream.concat(Stream.of(kind.title(), namespace, name), more.stream())
                    .toList();
        }
    }

    private final Map<Key, ResourceMetrics> resources = new ConcurrentHashMap<>();
    private final PrometheusMeterRegistry registry;

    /** These two outlast the migrations that they count. */
    final Counter migratedBytes;

    final Timer downtime;

    final NamespaceRestarts restarts = new NamespaceRestarts();

    final Clock clock;

    OperatorMetrics(PrometheusMeterRegistry registry, WatchedClaims claims, Clock clock) {
        this.clock = clock;
        this.registry = registry;
        migratedBytes = Counter.builder("steadyset.volume.migrated")
                .baseUnit("bytes")
                .description("The size of the files on the volumes that were moved")
                .register(registry);
        downtime = Timer.builder("steadyset.migration.downtime")
                .description("From a pod's eviction until it was ready on its new volume")
                .serviceLevelObjectives(IntStream.of(5, 15, 30, 60, 300, 900, 3600)
                        .mapToObj(Duration::ofSeconds)
                        .toArray(Duration[]::new))
                .register(registry);
        Stream.of(this, restarts, new VolumeGauges(claims, clock)).forEach(registry.getPrometheusRegistry()::register);
        for (GrowthCause cause : GrowthCause.values()) growths(cause);
        for (OperationKind operation : OperationKind.values()) {
            for (Result result : Result.values()) timer(operation, result);
        }
    }

    public ResourceMetrics of(Kind kind, String namespace, String name) {
        return resources.computeIfAbsent(new Key(kind, namespace, name), key -> new ResourceMetrics(this, namespace));
    }

    public void forget(Kind kind, String namespace, String name) {
        resources.remove(new Key(kind, namespace, name));
    }

    /** @param withSets those that get restart counters before anything is counted */
    public void namespaces(Supplier<Set<String>> withSets) {
        restarts.namespaces = withSets;
    }

    Counter growths(GrowthCause cause) {
        return Counter.builder("steadyset.volume.autoscale")
                .description("Claims that a VolumeAutoscaler has grown")
                .tag("reason", cause.name())
                .register(registry);
    }

    Timer timer(OperationKind operation, Result result) {
        return Timer.builder("steadyset.operation.duration")
                .description("How long operations took, to the second")
                .tags("operation", Family.label(operation), "result", Family.label(result))
                .serviceLevelObjectives(IntStream.of(1, 5, 15, 60, 300, 900, 3600)
                        .mapToObj(Duration::ofSeconds)
                        .toArray(Duration[]::new))
                .register(registry);
    }

    @Override
    public List<MetricFamilySamples> collect() {
        return oneAtATime(Family.ALL, family -> {
            List<String> labels = Stream.concat(
                            Stream.of("kind", "resource_namespace", "name"), family.labels().stream())
                    .toList();
            List<MetricFamilySamples.Sample> samples = new ArrayList<>();
            resources.forEach((key, resource) -> {
                if (family.isFor(key.kind()))
                    family.series()
                            .accept(
                                    resource,
                                    (values, number) -> samples.add(new MetricFamilySamples.Sample(
                                            family.name(), labels, key.labels(values), number.doubleValue())));
            });
            return new MetricFamilySamples(
                    family.name(),
                    family.name().endsWith("_total") ? Type.COUNTER : Type.GAUGE,
                    family.help(),
                    samples);
        });
    }

    /** Each family is built only when it is written, so that a scrape holds one at a time. */
    static <T> List<MetricFamilySamples> oneAtATime(List<T> families, Function<T, MetricFamilySamples> build) {
        return new AbstractList<>() {
            @Override
            public MetricFamilySamples get(int index) {
                return build.apply(families.get(index));
            }

            @Override
            public int size() {
                return families.size();
            }
        };
    }
}
