package io.steadyset.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.steadyset.model.Kind;
import io.steadyset.operation.OperationKind;
import io.steadyset.operation.Result;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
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
        List<String> labels(List<String> more) {
            return Stream.concat(Stream.of(kind, namespace, name), more.stream())
                    .toList();
        }
    }

    private static final Key LABEL_NAMES = new Key("kind", "resource_namespace", "name");

    private final Map<Key, ResourceMetrics> resources = new ConcurrentHashMap<>();
    private final PrometheusMeterRegistry registry;

    /** These two outlast the migrations that they count. */
    final Counter migratedBytes;

    final Timer downtime;

    OperatorMetrics(PrometheusMeterRegistry registry) {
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
        registry.getPrometheusRegistry().register(this);
        for (OperationKind operation : OperationKind.values()) {
            for (Result result : Result.values()) timer(operation, result);
        }
    }

    public ResourceMetrics of(Kind kind, String namespace, String name) {
        return resources.computeIfAbsent(new Key(kind.title(), namespace, name), key -> new ResourceMetrics(this));
    }

    public void forget(Kind kind, String namespace, String name) {
        resources.remove(new Key(kind.title(), namespace, name));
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

    /** Each family is built only when it is written, so that a scrape holds one at a time. */
    @Override
    public List<MetricFamilySamples> collect() {
        return new AbstractList<>() {
            @Override
            public MetricFamilySamples get(int index) {
                Family family = Family.ALL.get(index);
                List<String> labels = LABEL_NAMES.labels(family.labels());
                List<MetricFamilySamples.Sample> samples = new ArrayList<>();
                resources.forEach((key, resource) -> family.series()
                        .accept(
                                resource,
                                (values, number) -> samples.add(new MetricFamilySamples.Sample(
                                        family.name(), labels, key.labels(values), number.doubleValue()))));
                return new MetricFamilySamples(
                        family.name(),
                        family.name().endsWith("_total") ? Type.COUNTER : Type.GAUGE,
                        family.help(),
                        samples);
            }

            @Override
            public int size() {
                return Family.ALL.size();
            }
        };
    }
}
