package io.steadyset.cli.kubeconfig;

import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Usage as the user may see it: from each kubelet, through the API server.
 *
 * @param gap why some of it is missing; else empty
 */
public record ProxiedUsage(Map<String, Reading> readings, String gap) {
    private static final int AT_ONCE = 16;
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int MOST_LOGS = 50;

    public static ProxiedUsage of(Api api, Stream<Pod> pods) {
        Map<String, Reading> readings = new ConcurrentHashMap<>();
        Set<String> silent = new java.util.concurrent.ConcurrentSkipListSet<>();
        AtomicBoolean forbidden = new AtomicBoolean();
        inParallel(pods.map(Pod::node).filter(node -> !node.isEmpty()).distinct(), node -> {
            try {
                if (!forbidden.get())
                    Reading.inSummary(api.read(Kind.NODE.path("", node) + "/proxy/stats/summary", PATIENCE))
                            .forEach((claim, reading) -> readings.merge(claim, reading, Reading::later));
            } catch (ApiError e) {
                if (e.code() == 403) forbidden.set(true);
                else silent.add(node);
            }
        });
        return new ProxiedUsage(
                readings,
                forbidden.get()
                        ? "Usage is unknown: you may not get nodes/proxy. The operator's metric steadyset_volume_used_bytes has it."
                        : silent.isEmpty()
                                ? ""
                                : "Some usage is unknown: no answer from the kubelet of "
                                        + Names.few(List.copyOf(silent)) + ".");
    }

    /** A volume that is a directory reports its node's whole disk, which says nothing of the claim. */
    public Optional<Reading> of(Claim claim) {
        return Optional.ofNullable(readings.get(Reading.key(claim.namespace(), claim.name())))
                .filter(reading -> reading.freshAt(Instant.now()) && !reading.directoryFor(claim.size()));
    }

    /** A kubelet reports nothing of a pod that keeps crashing, but its log may tell. Returns the UIDs of those whose log speaks of a full disk. */
    public static Set<String> outOfSpace(Api api, Stream<Pod> pods) {
        Set<String> full = ConcurrentHashMap.newKeySet();
        inParallel(pods.filter(Pod::crashing).limit(MOST_LOGS), pod -> {
            if (pod.containerStatuses()
                    .filter(container -> container.path("restartCount").asInt() > 0)
                    .anyMatch(container -> api.log(pod, container.path("name").asText(), 100, 1 << 16)
                            .toLowerCase(Locale.ROOT)
                            .contains("no space left on device"))) full.add(pod.uid());
        });
        return full;
    }

    private static <T> void inParallel(Stream<T> items, Consumer<T> action) {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            CompletableFuture.allOf(items.map(item -> CompletableFuture.runAsync(() -> action.accept(item), threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            threads.shutdown();
        }
    }

    /** Such as {@code [########..]  80%}, and the inodes if those are the scarcer. */
    public static String bar(Reading reading) {
        int filled = (int) Math.round(reading.percent() / 10);
        return String.format(Locale.ROOT, "[%s%s] %3d%%", "#".repeat(filled), ".".repeat(10 - filled), (int)
                        reading.percent())
                + (reading.inodesPercent() > Math.max(50, reading.percent())
                        ? ", inodes " + (int) reading.inodesPercent() + "%"
                        : "");
    }
}
