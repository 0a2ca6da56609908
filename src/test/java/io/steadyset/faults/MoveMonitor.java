package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.testing.Programs;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Judges one namespace by its pods and by the bytes on its volumes, and asks the operator nothing. */
final class MoveMonitor implements AutoCloseable {
    /** The operator cannot know of what happens between its last look and its eviction. */
    private static final Duration LAST_LOOK = Duration.ofSeconds(4);

    final List<String> violations = new CopyOnWriteArrayList<>();
    final AtomicInteger stopsForMoves = new AtomicInteger();
    private final Workload db;
    /** By claim: the pods that have written to it, in order. */
    private final Map<String, List<String>> writers = new ConcurrentHashMap<>();
    /** Each folder that has had a member's data, with what it must still begin with. */
    private final Map<Path, String> disks = new ConcurrentHashMap<>();

    private final Map<String, Obstacle> obstacles = new ConcurrentHashMap<>();
    private final Map<String, Instant> down = new ConcurrentHashMap<>();
    private final Set<String> stopped = ConcurrentHashMap.newKeySet();
    private final Set<String> wereReady = ConcurrentHashMap.newKeySet();
    private final Set<String> kept = ConcurrentHashMap.newKeySet();
    /** The pods that a person's step may have stopped since all was last settled. */
    private final Set<String> excused = ConcurrentHashMap.newKeySet();

    private final AutoCloseable watch;

    private record Obstacle(Instant since, Predicate<Pod> keeps) {}

    MoveMonitor(Workload db) {
        this.db = db;
        SimulatedDisks.WATCHED.add(db.namespace());
        SimulatedDisks.BEFORE_POD.put(db.namespace(), this::starts);
        watch = db.watchPods(model -> see(new Pod((ObjectNode) Json.tree(model))));
    }

    /** No pod finds anything but all that was ever written under its claim's name. */
    private void starts(Pod pod, Map<String, Path> volumes) {
        volumes.forEach((volume, disk) -> {
            String claim = pod.spec()
                    .path("volumes")
                    .valueStream()
                    .filter(each -> each.path("name").asText().equals(volume))
                    .findFirst()
                    .orElseThrow()
                    .at("/persistentVolumeClaim/claimName")
                    .asText();
            List<String> before = writers.computeIfAbsent(claim, any -> new CopyOnWriteArrayList<>());
            if (!linesOn(disk).equals(before))
                violations.add(pod.name() + " finds " + linesOn(disk) + " on " + claim + " instead of " + before);
            before.add(pod.uid());
            disks.put(disk, String.join("\n", before));
        });
    }

    private static List<String> linesOn(Path disk) {
        return Files.exists(disk.resolve("starts"))
                ? Programs.unchecked(() -> Files.readAllLines(disk.resolve("starts")))
                : List.of();
    }

    private void see(Pod pod) {
        if (!Ordinals.stem(pod.name()).equals(db.name())) return;
        if (pod.ready() && wereReady.add(pod.uid())) down.remove(pod.name());
        if (!pod.terminating() || !wereReady.contains(pod.uid()) || !stopped.add(pod.uid())) return;
        Instant now = Instant.now();
        if (!excused.contains(pod.name()) && pod.keepsName()) {
            stopsForMoves.incrementAndGet();
            obstacles.forEach((name, obstacle) -> {
                if (obstacle.since().plus(LAST_LOOK).isBefore(now)
                        && obstacle.keeps().test(pod)) violations.add(pod.name() + " was stopped in spite of " + name);
            });
        }
        if (pod.keepsName()) kept.add(pod.name());
        else kept.remove(pod.name());
        down.keySet().stream()
                .filter(other -> !other.equals(pod.name()) && !excused.contains(other) && !excused.contains(pod.name()))
                .filter(other -> kept.contains(other) || pod.keepsName())
                .forEach(other -> violations.add(
                        pod.name() + " was stopped while " + other + " was down, and one of them for a move"));
        down.put(pod.name(), now);
    }

    void begin(String obstacle, Predicate<Pod> keeps) {
        obstacles.putIfAbsent(obstacle, new Obstacle(Instant.now(), keeps));
    }

    void end(String obstacle) {
        obstacles.remove(obstacle);
    }

    void excuse(String pod) {
        excused.add(pod);
    }

    /** Once all is settled: each claim has all its writes, and every volume that has had data is still there and as it was left. */
    void assertWhole() {
        assertThat(violations).isEmpty();
        Set<Path> present = db.claims().stream()
                .filter(Claim::bound)
                .map(claim -> SimulatedDisks.of(claim.volumeName()))
                .collect(Collectors.toSet());
        assertThat(present).containsAll(disks.keySet());
        disks.forEach((disk, lines) -> assertThat(disk.resolve("starts")).hasContent(lines));
        writers.forEach((claim, pods) -> assertThat(
                        linesOn(SimulatedDisks.of(db.claim(claim).volumeName())))
                .as(claim)
                .isEqualTo(pods));
    }

    void settled() {
        excused.clear();
        down.clear();
    }

    @Override
    public void close() {
        SimulatedDisks.BEFORE_POD.remove(db.namespace());
        Programs.unchecked(() -> {
            watch.close();
            return null;
        });
    }
}
