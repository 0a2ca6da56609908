package io.steadyset.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.migration.copy.Copier;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Stands in for the kubelet's mounts: each PersistentVolume is a folder. A migration's Job runs the real copy on those folders, in this
 * process. In a namespace that is {@link #WATCHED}, any other pod that starts adds its UID to the file {@code starts} of each of its volumes.
 */
public final class SimulatedDisks {
    public static final Set<String> WATCHED = ConcurrentHashMap.newKeySet();

    /** By namespace: runs before each Job's copy, and may keep it waiting. */
    public static final Map<String, Consumer<CopyStage>> BEFORE_JOB = new ConcurrentHashMap<>();

    private static final Path DISKS = Programs.scratch("disks");
    private static final ExecutorService JOBS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "job");
        thread.setDaemon(true);
        return thread;
    });

    private final Cluster cluster;
    private final Set<String> started = ConcurrentHashMap.newKeySet();

    SimulatedDisks(Cluster cluster) {
        this.cluster = cluster;
    }

    public static Path of(String volume) {
        return Programs.unchecked(() -> Files.createDirectories(DISKS.resolve(volume)));
    }

    /** Returns whether the pod may start. As for a kubelet, each claim must be bound, and its volume must name that very claim. */
    boolean mount(Pod pod) {
        if (!WATCHED.contains(pod.namespace())) return true;
        Map<String, Path> disks = new HashMap<>();
        for (JsonNode volume : pod.spec().path("volumes")) {
            if (!volume.has("persistentVolumeClaim")) continue;
            Claim claim = cluster.api
                    .get(
                            Kind.CLAIM,
                            pod.namespace(),
                            volume.at("/persistentVolumeClaim/claimName").asText())
                    .map(Claim::new)
                    .orElse(null);
            if (claim == null
                    || !claim.bound()
                    || claim.terminating()
                    || cluster.api
                            .get(Kind.VOLUME, "", claim.volumeName())
                            .filter(found ->
                                    found.at("/spec/claimRef/uid").asText().equals(claim.uid()))
                            .isEmpty()) return false;
            disks.put(volume.path("name").asText(), of(claim.volumeName()));
        }
        if (!started.add(pod.uid())) return true;
        if (!pod.label(Keys.MIGRATION).isEmpty()) JOBS.execute(() -> copy(pod, disks));
        else if (pod.label(Keys.USAGE_PROBE).isEmpty())
            disks.values()
                    .forEach(disk -> Programs.unchecked(() -> Files.writeString(
                            disk.resolve("starts"),
                            pod.uid() + "\n",
                            StandardOpenOption.CREATE,
                            StandardOpenOption.APPEND)));
        return true;
    }

    boolean hasMounted(String podUid) {
        return started.contains(podUid);
    }

    private void copy(Pod pod, Map<String, Path> disks) {
        List<String> arguments = Json.texts(pod.spec().at("/containers/0/args"));
        CopyStage stage = CopyStage.valueOf(arguments.get(1));
        BEFORE_JOB.getOrDefault(pod.namespace(), any -> {}).accept(stage);
        if (current(pod).isEmpty()) return;
        Path mounts = DISKS.resolve(pod.uid());
        disks.forEach((name, disk) -> Programs.unchecked(() -> {
            Path link = mounts.resolve(name.replace('-', '/'));
            Files.createDirectories(link.getParent());
            return Files.createSymbolicLink(link, disk);
        }));
        List<String> orders = arguments.subList(2, arguments.size());
        // Those of d34fb98 are only the bytes and the inodes.
        CopyReport report = orders.get(0).matches("\\d+:\\d+")
                ? Released.copy(mounts, stage, orders)
                : new Copier(mounts).run(stage, orders);
        Wait.eventually(() -> current(pod).ifPresent(now -> {
            assertThat(now.running()).isTrue();
            ObjectNode status = Json.copy(now.status()).put("phase", report.done ? "Succeeded" : "Failed");
            status.withObject("/containerStatuses/0")
                    .put("ready", false)
                    .putObject("state")
                    .putObject("terminated")
                    .put("exitCode", report.done ? 0 : 1)
                    .put("message", Json.text(report));
            cluster.api.replaceStatus(Kind.POD, now, status);
        }));
    }

    private Optional<Pod> current(Pod pod) {
        return cluster.api
                .get(Kind.POD, pod.namespace(), pod.name())
                .map(Pod::new)
                .filter(now -> !now.terminating());
    }
}
