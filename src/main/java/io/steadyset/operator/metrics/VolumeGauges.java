package io.steadyset.operator.metrics;

import io.prometheus.client.Collector;
import io.steadyset.autoscaling.usage.WatchedClaims;
import io.steadyset.model.Kind;
import io.steadyset.model.Reading;
import io.steadyset.model.WatchedClaim;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The gauges of each watched claim. A labelled or autoscaled set's claims are shown under the StatefulSet, unless a
 * SteadySet shows them already.
 */
@SuppressWarnings("deprecation") // Quarkus's Prometheus extension is built on this registry.
final class VolumeGauges extends Collector {
    private static final List<String> LABELS = List.of("kind", "resource_namespace", "name", "claim", "statefulset");

    private record Series(List<String> labels, WatchedClaim claim, Optional<Reading> reading, boolean growable) {}

    private record Definition(String name, String help, Function<Series, Optional<Long>> value) {}

    private static final List<Definition> ALL = List.of(
            new Definition(
                    "requested_bytes",
                    "The size that a claim asks for",
                    series -> Optional.of(series.claim().request().bytes())),
            new Definition(
                    "capacity_bytes",
                    "The size that a claim has",
                    series -> Optional.of(series.claim().capacity().bytes())),
            new Definition(
                    "used_bytes",
                    "What is in use of a claim's file system; absent if unknown",
                    series -> series.reading().map(Reading::used)),
            new Definition(
                    "available_bytes",
                    "What is free of a claim's file system; absent if unknown",
                    series -> series.reading().map(Reading::available)),
            new Definition(
                    "wasted_bytes",
                    "A claim's capacity beyond twice its use, or all of it if it is scaled away",
                    series -> series.claim().scaledAway()
                            ? Optional.of(series.claim().capacity().bytes())
                            : series.reading()
                                    .map(reading -> Math.max(
                                            0, series.claim().capacity().bytes() - 2 * reading.used()))),
            new Definition(
                    "growable",
                    "1 if a VolumeAutoscaler can still grow the claim",
                    series -> Optional.of(series.growable() ? 1L : 0L)));

    private final WatchedClaims claims;

    private final Clock clock;

    VolumeGauges(WatchedClaims claims, Clock clock) {
        this.clock = clock;
        this.claims = claims;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        List<Series> all = series();
        return OperatorMetrics.oneAtATime(ALL, gauge -> {
            String name = "steadyset_volume_" + gauge.name();
            return new MetricFamilySamples(
                    name,
                    Type.GAUGE,
                    gauge.help(),
                    all.stream()
                            .flatMap(series -> gauge
                                    .value()
                                    .apply(series)
                                    .map(value -> new MetricFamilySamples.Sample(
                                            name, LABELS, series.labels(), value.doubleValue()))
                                    .stream())
                            .toList());
        });
    }

    private List<Series> series() {
        Instant now = clock.instant();
        Map<WatchedClaims.Watcher, WatchedClaims.Watch> watches = Map.copyOf(claims.all());
        Set<String> growable = new HashSet<>();
        Set<String> shown = new HashSet<>();
        watches.forEach((watcher, watch) -> watch.claims().forEach(claim -> {
            if (watch.growable().contains(claim.name())) growable.add(claim.uid());
            if (watcher.kind() == Kind.STEADY_SET) shown.add(claim.uid());
        }));
        List<Series> all = new ArrayList<>();
        watches.forEach((watcher, watch) -> {
            boolean plain = watcher.kind() == Kind.STATEFUL_SET || watcher.kind() == Kind.AUTOSCALER;
            for (WatchedClaim claim : watch.claims()) {
                if (plain && !shown.add(claim.uid())) continue;
                all.add(new Series(
                        List.of(
                                (plain ? Kind.STATEFUL_SET : watcher.kind()).title(),
                                claim.namespace(),
                                plain ? claim.set() : watcher.name(),
                                claim.name(),
                                claim.set()),
                        claim,
                        claims.usage(claim).freshAt(now).filter(reading -> !reading.directoryFor(claim.size())),
                        growable.contains(claim.uid())));
            }
        });
        // A namesake that is new to one watcher may be gone for another.
        return List.copyOf(all.stream()
                .collect(Collectors.toMap(Series::labels, series -> series, (one, other) -> one))
                .values());
    }
}
