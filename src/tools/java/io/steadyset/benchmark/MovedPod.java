package io.steadyset.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The only pod of a StatefulSet on a real cluster, and the ways to have it down. Each figure is in milliseconds. */
final class MovedPod {
    final Workload db;
    private final String pod;
    private final Map<String, Long> stopped = new ConcurrentHashMap<>();
    private final Map<String, Long> ready = new ConcurrentHashMap<>();
    private int moves;

    /** @param worstGuess the largest factor by which the time left was off, while it was ten seconds or more */
    record Move(long down, long estimate, OptionalDouble worstGuess) {}

    MovedPod(Workload db) {
        this.db = db;
        this.pod = db.name() + "-0";
        var unused = db.watchPods(model -> {
            Pod seen = new Pod((ObjectNode) Json.tree(model));
            if (seen.name().equals(pod) && seen.terminating()) stopped.putIfAbsent(seen.uid(), System.nanoTime());
            if (seen.name().equals(pod) && seen.ready()) ready.putIfAbsent(seen.uid(), System.nanoTime());
        });
    }

    String shell(String script) {
        return db.kubectl("exec", pod, "--", "sh", "-ec", script).strip();
    }

    private long timeDown(Runnable action) {
        String before = db.pods().get(0).uid();
        action.run();
        Wait.until(
                "the next pod is ready",
                () -> !db.pods().get(0).uid().equals(before)
                        && ready.containsKey(db.pods().get(0).uid()));
        long down = (ready.get(db.pods().get(0).uid()) - stopped.get(before)) / 1_000_000;
        // The client is writing again before the next figure is taken.
        Wait.throughout(Duration.ofSeconds(5), () -> {});
        return down;
    }

    long restart() {
        return timeDown(() -> db.deletePod(pod));
    }

    /** In the pod, just after its restart, so that it finds as little cached as a move's last copy does. */
    long afterRestart(String script) {
        return Table.millis(() -> shell(script)) - Table.millis(() -> shell("true"));
    }

    Move migrate(boolean toOtherNode) {
        String name = "move-" + ++moves;
        Map<Long, Long> guesses = new TreeMap<>();
        AtomicLong copied = new AtomicLong();
        long down = timeDown(() -> {
            db.createMigration(
                    name,
                    "allowRestarts: true, keepPrevious: 1s, to: {size: " + (5000 + moves) + "Mi}"
                            + (toOtherNode
                                    ? ", placement: {offNode: "
                                            + db.pods().get(0).node() + "}"
                                    : ""));
            Wait.until("the copy ahead is over", () -> {
                JsonNode claim = db.migration(name).status().at("/claims/0");
                copied.set(System.nanoTime());
                if (claim.has("secondsLeft"))
                    guesses.put(copied.get(), claim.path("secondsLeft").asLong());
                return claim.has("estimatedSecondsDown") || db.migration(name).isTrue("Failed");
            });
            db.awaitMigrated(name);
        });
        return new Move(
                down,
                1000
                        * db.migration(name)
                                .status()
                                .at("/claims/0/estimatedSecondsDown")
                                .asLong(),
                guesses.entrySet().stream()
                        .filter(guess -> copied.get() - guess.getKey() > 10e9)
                        .mapToDouble(guess -> guess.getValue() * 1e9 / (copied.get() - guess.getKey()))
                        .map(factor -> Math.max(factor, 1 / factor))
                        .max());
    }

    /** The tools' pod is running already, and the volumes are not swapped, which both favour the hand. */
    long byHand() {
        startTools();
        long millis = timeDown(() -> {
            db.kubectl("scale", "sts/" + db.name(), "--replicas=0");
            Wait.until("the pod has gone", () -> db.pods().isEmpty());
            rsync("-aHAXS");
            assertThat(rsync("-aHAXS", "--checksum", "--dry-run", "--itemize-changes"))
                    .isEmpty();
            db.kubectl("scale", "sts/" + db.name(), "--replicas=1");
        });
        db.kubectl("delete", "pod/tools", "pvc/other");
        return millis;
    }

    private String rsync(String... options) {
        return db.kubectl(
                Stream.of(List.of("exec", "tools", "--", "rsync"), List.of(options), List.of("/from/", "/to/"))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    /** The operator's image has no shell, so a command that waits for its input keeps it running. */
    private void startTools() {
        db.apply(Manifests.yaml(
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: other}, spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}}"
                        .formatted(System.getenv("STEADYSET_E2E_OTHER_CLASS"))));
        db.apply(Manifests.yaml("""
                apiVersion: v1
                kind: Pod
                metadata: {name: tools}
                spec:
                  terminationGracePeriodSeconds: 1
                  nodeSelector: {kubernetes.io/hostname: %s}
                  securityContext: {runAsUser: 0}
                  containers:
                    - {name: tools, image: "%s", args: [convert], stdin: true, volumeMounts: [{name: from, mountPath: /from}, {name: to, mountPath: /to}]}
                  volumes:
                    - {name: from, persistentVolumeClaim: {claimName: data-%s}}
                    - {name: to, persistentVolumeClaim: {claimName: other}}
                """.formatted(
                        db.pods().get(0).node(),
                        db.cluster()
                                .api
                                .get(Kind.DEPLOYMENT, "steadyset-system", "steadyset")
                                .orElseThrow()
                                .at("/spec/template/spec/containers/0/image")
                                .asText(),
                        pod)));
        db.kubectl("wait", "pod/tools", "--for=condition=Ready", "--timeout=120s");
    }
}
