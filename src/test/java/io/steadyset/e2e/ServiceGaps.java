package io.steadyset.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Watches for how long a Service whose selector matches a set's wanted labels lacks one of its ready pods. */
final class ServiceGaps implements AutoCloseable {
    private final SharedIndexInformer<io.fabric8.kubernetes.api.model.Pod> pods;
    private final SharedIndexInformer<Service> services;
    private final SharedIndexInformer<EndpointSlice> slices;
    private final List<LiveSet> wanted;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final java.util.concurrent.Future<?> sampling;
    private final Map<String, Instant> missingSince = new HashMap<>();
    private final Map<String, Duration> gaps = new ConcurrentHashMap<>();
    private final Map<String, Set<String>> instances = new ConcurrentHashMap<>();

    ServiceGaps(Workload where, List<LiveSet> wanted) {
        this.wanted = wanted;
        var client = where.cluster().client;
        pods = client.pods().inNamespace(where.namespace()).inform();
        services = client.services().inNamespace(where.namespace()).inform();
        slices = client.resources(EndpointSlice.class)
                .inNamespace(where.namespace())
                .inform();
        sampling = timer.scheduleWithFixedDelay(this::sample, 0, 50, TimeUnit.MILLISECONDS);
    }

    private void sample() {
        Instant now = Instant.now();
        for (var model : pods.getStore().list()) {
            Pod pod = new Pod((ObjectNode) Json.tree(model));
            instances
                    .computeIfAbsent(pod.name(), any -> ConcurrentHashMap.newKeySet())
                    .add(pod.instance());
            for (Service service : services.getStore().list()) {
                boolean meant = wanted.stream()
                        .anyMatch(set -> Ordinals.stem(pod.name()).equals(set.name())
                                && set.setSpec()
                                        .podLabels()
                                        .entrySet()
                                        .containsAll(
                                                service.getSpec().getSelector().entrySet()));
                if (!meant) continue;
                String pair = service.getMetadata().getName() + " lacks " + pod.name();
                if (!pod.ready() || has(service, pod)) missingSince.remove(pair);
                else missingSince.putIfAbsent(pair, now);
                gaps.merge(
                        pair,
                        Duration.between(missingSince.getOrDefault(pair, now), now),
                        (one, other) -> Collections.max(List.of(one, other)));
            }
        }
    }

    private boolean has(Service service, Pod pod) {
        return slices.getStore().list().stream()
                .filter(slice -> service.getMetadata()
                        .getName()
                        .equals(slice.getMetadata().getLabels().get("kubernetes.io/service-name")))
                .flatMap(slice -> Stream.ofNullable(slice.getEndpoints()).flatMap(List::stream))
                .anyMatch(endpoint -> endpoint.getTargetRef().getUid().equals(pod.uid())
                        && endpoint.getConditions().getReady());
    }

    Map.Entry<String, Duration> longest() {
        return Collections.max(gaps.entrySet(), Map.Entry.comparingByValue());
    }

    /** For each pod's name, the UIDs and restart counts that it has had. */
    Map<String, Set<String>> instances() {
        return instances;
    }

    @Override
    public void close() {
        assertThat(sampling.isDone()).as("the sampling has failed").isFalse();
        timer.shutdownNow();
        Stream.of(pods, services, slices).forEach(SharedIndexInformer::stop);
    }
}
