package io.steadyset.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.CopyTask;
import io.steadyset.api.Keys;
import io.steadyset.migration.copy.Copier;
import io.steadyset.migration.copy.Relay;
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
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Stands in for the kubelet's mounts: each PersistentVolume is a folder. A migration's Job runs the real copy on those folders, in this
 * process. In a namespace that is {@link #WATCHED}, any other pod that starts adds its UID to the file {@code starts} of each of its volumes.
 */
public final class SimulatedDisks {
    public static final Set<String> WATCHED = ConcurrentHashMap.newKeySet();

    /** By namespace: runs before each Job's copy, and may keep it waiting. */
    public static final Map<String, Consumer<CopyStage>> BEFORE_JOB = new ConcurrentHashMap<>();

    /** The namespaces in which no receiver can be reached. */
    public static final Set<String> CUT_OFF = ConcurrentHashMap.newKeySet();
    /** The namespaces whose driver cannot mount a volume for a second pod. */
    public static final Set<String> ONE_MOUNT = ConcurrentHashMap.newKeySet();

    public static final List<String> PROGRAM = List.of(
            ProcessHandle.current().info().command().orElseThrow(),
            "-Xshare:auto",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            Path.of("target/classes").toAbsolutePath().toString(),
            Relay.class.getName());

    private static final Map<String, RunningJob> RUNNING = new ConcurrentHashMap<>();
    /** By namespace: hears of each pod but a Job's, with its volumes, just before it writes to them. */
    public static final Map<String, BiConsumer<Pod, Map<String, Path>>> BEFORE_POD = new ConcurrentHashMap<>();

    private static final Path DISKS = Programs.scratch("disks");
    private static final ExecutorService JOBS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "job");
        thread.setDaemon(true);
        return thread;
    });

    private final Cluster cluster;
    private final Set<String> started = ConcurrentHashMap.newKeySet();

    private static final class RunningJob {
        volatile Copier copier;
        private Thread thread;

        synchronized void begin(Copier started) {
            copier = started;
            thread = Thread.currentThread();
        }

        synchronized void end() {
            thread = null;
            Thread.interrupted();
        }

        synchronized boolean stop() {
            if (thread != null) thread.interrupt();
            return thread == null;
        }
    }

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
        if (ONE_MOUNT.contains(pod.namespace()) && pod.name().matches(".*-(measure|bulk)-.*")) {
            if (started.add("refused " + pod.uid()))
                cluster.api.create(Kind.EVENT, Manifests.yaml("""
                    {apiVersion: v1, kind: Event, metadata: {name: %1$s, namespace: %2$s}, type: Warning, reason: FailedMount, \
                    message: device already mounted, involvedObject: {kind: Pod, name: %1$s, namespace: %2$s, uid: %3$s}}""".formatted(pod.name(), pod.namespace(), pod.uid())));
            return false;
        }
        if (!started.add(pod.uid())) return true;
        if (pod.label(Keys.MIGRATION).isEmpty() && pod.label(Keys.USAGE_PROBE).isEmpty())
            BEFORE_POD.getOrDefault(pod.namespace(), (any, none) -> {}).accept(pod, disks);
        if (!pod.label(Keys.MIGRATION).isEmpty()) {
            RunningJob job = new RunningJob();
            RUNNING.put(pod.namespace() + "/" + pod.name(), job);
            JOBS.execute(() -> {
                try {
                    copy(pod, disks, job);
                } finally {
                    job.end();
                }
            });
        } else if (pod.label(Keys.USAGE_PROBE).isEmpty())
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

    /** Returns whether the pod has no copy running any more. */
    static boolean stop(String namespace, String pod) {
        RunningJob job = RUNNING.get(namespace + "/" + pod);
        return job == null || job.stop();
    }

    static Optional<String> log(String namespace, String pod) {
        return Optional.ofNullable(RUNNING.get(namespace + "/" + pod))
                .map(job -> job.copier)
                .map(copier -> Json.text(copier.report()));
    }

    /** Each Job has an address of its own on loopback. */
    static String address(Pod pod) {
        int hash = pod.uid().hashCode();
        return "127.%d.%d.%d".formatted(100 + (hash >>> 16) % 100, (hash >>> 8) & 255, 1 + (hash & 127));
    }

    /** As the kubelet updates a downward API volume. */
    static void project(Pod pod) {
        Path file = DISKS.resolve(pod.uid()).resolve(Copier.PEER).resolve(Copier.PEER);
        if (pod.annotation(Keys.PEER).isEmpty() || Files.exists(file)) return;
        Programs.unchecked(() -> Files.move(
                Files.writeString(Files.createDirectories(file.getParent()).resolve("next"), pod.annotation(Keys.PEER)),
                file));
    }

    private void copy(Pod pod, Map<String, Path> disks, RunningJob job) {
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
        Copier copier = new Copier(
                mounts,
                PROGRAM,
                CUT_OFF.contains(pod.namespace()) ? address(pod).replaceFirst("127.1", "127.") : address(pod));
        job.begin(copier);
        // Those of d34fb98 are only the bytes and the inodes.
        CopyReport report = orders.get(0).matches("\\d+:\\d+")
                ? Released.copy(mounts, stage, orders)
                : copier.run(CopyTask.parse(arguments.subList(1, arguments.size())));
        job.end();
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
