package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What a migration costs on a real cluster that has the operator, beside doing without it. One file in a hundred is rewritten every second. */
public final class Migrations {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Workload db;
    private final Map<String, Long> stopped = new ConcurrentHashMap<>();
    private final Map<String, Long> ready = new ConcurrentHashMap<>();
    private volatile long firstCopyMillis;

    private Migrations(Cluster cluster, int files, int kibibytes) {
        db = Workload.inNewNamespace(
                cluster, "benchmark-" + UUID.randomUUID().toString().substring(0, 8), "db");
        String writer = "trap exit TERM; cd /data; while true; do sleep 1 & wait; [ -e full ] || continue;"
                + " for i in $(seq 1 100 %d); do echo $RANDOM 1<> $((i / 1000))/$i; done; done";
        db.create(steadySet(
                        "db",
                        replicas(1),
                        size("4Gi"),
                        image(System.getenv().getOrDefault("STEADYSET_E2E_BUSYBOX", "busybox:1.36")),
                        with(
                                "/template/spec/containers/0/command",
                                Json.text(List.of("sh", "-c", writer.formatted(files))))))
                .awaitReady();
        db.kubectl(
                "exec",
                "db-0",
                "--",
                "sh",
                "-ec",
                ("cd /data; for d in $(seq 0 %d); do mkdir $d; done; for i in $(seq 1 %d); do"
                                + " dd if=/dev/urandom of=$((i / 1000))/$i bs=%dk count=1 2>/dev/null; done; sync; touch full")
                        .formatted(files / 1000, files, kibibytes));
        var unused = db.watchPods(model -> {
            Pod pod = new Pod((ObjectNode) Json.tree(model));
            if (pod.name().equals("db-0") && pod.terminating()) stopped.putIfAbsent(pod.uid(), System.nanoTime());
            if (pod.name().equals("db-0") && pod.ready()) ready.putIfAbsent(pod.uid(), System.nanoTime());
            if (pod.name().contains("-bulk-") && pod.finished())
                firstCopyMillis = Json.parse(pod.status().findValuesAsText("message").stream()
                                .filter(text -> text.startsWith("{"))
                                .findFirst()
                                .orElseThrow())
                        .at("/volumes/0/firstCopyMillis")
                        .asLong();
        });
    }

    public static void measure() {
        System.setProperty("patience", "" + PATIENCE.toSeconds());
        Cluster cluster = new Cluster(
                Path.of(requireNonNull(System.getenv("STEADYSET_E2E_KUBECONFIG"), "Set STEADYSET_E2E_KUBECONFIG.")),
                Programs.scratch("benchmark"));
        Migrations small = new Migrations(cluster, 200, 1024);
        long smallDown = small.migrate();
        small.end();

        Migrations large = new Migrations(cluster, 2048, 1024);
        long deleted = large.timeDown(() -> large.db.deletePod("db-0"));
        long bare = large.bareCopy();
        long largeDown = large.migrate();
        Table.row(
                "A pod's time down, 2 GiB, beside deleting it",
                Table.amount(largeDown, "ms"),
                Table.amount(deleted, "ms"),
                "%+,d ms".formatted(largeDown - deleted),
                "+15,000 ms");
        Table.ratio("The same, beside 200 MiB", largeDown, smallDown, "ms", 1.5);
        Table.ratio("The first copy of 2 GiB, beside bare `rsync -aHAXS`", large.firstCopyMillis, bare, "ms", 1.5);
        large.end();

        Migrations many = new Migrations(cluster, 50_000, 43);
        long byHand = many.byHand();
        Table.ratio(
                "A pod's time down, 2 GiB in 50,000 files, beside stop, `rsync`, compare and start",
                many.migrate(),
                byHand,
                "ms",
                0);
        many.end();
    }

    private long timeDown(Runnable action) {
        String before = db.pods().get(0).uid();
        action.run();
        Wait.until(
                "the next pod is ready",
                () -> !db.pods().get(0).uid().equals(before)
                        && ready.containsKey(db.pods().get(0).uid()));
        return (ready.get(db.pods().get(0).uid()) - stopped.get(before)) / 1_000_000;
    }

    private long migrate() {
        db.edit(size("3Gi")).awaitReady();
        return timeDown(() -> db.createMigration("move", "allowRestarts: true").awaitMigrated("move"));
    }

    private long bareCopy() {
        startTools();
        long millis = Table.millis(() -> rsync("-aHAXS"));
        stopTools();
        return millis;
    }

    /** The tools' pod is running already, and the volumes are not swapped, which both favour the hand. */
    private long byHand() {
        startTools();
        long millis = timeDown(() -> {
            db.edit(replicas(0));
            Wait.until("the pod has gone", () -> db.pods().isEmpty());
            rsync("-aHAXS");
            assertThat(rsync("-aHAXS", "--checksum", "--dry-run", "--itemize-changes"))
                    .isEmpty();
            db.edit(replicas(1));
        });
        stopTools();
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
        db.apply(
                Manifests.yaml(
                        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: other}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}"));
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
                    - {name: from, persistentVolumeClaim: {claimName: data-db-0, readOnly: true}}
                    - {name: to, persistentVolumeClaim: {claimName: other}}
                """.formatted(
                        db.pods().get(0).spec().path("nodeName").asText(),
                        db.cluster()
                                .api
                                .get(Kind.DEPLOYMENT, "steadyset-system", "steadyset")
                                .orElseThrow()
                                .at("/spec/template/spec/containers/0/image")
                                .asText())));
        db.kubectl("wait", "pod/tools", "--for=condition=Ready", "--timeout=120s");
    }

    private void stopTools() {
        db.kubectl("delete", "pod/tools", "pvc/other");
    }

    private void end() {
        db.kubectl("delete", "namespace", db.namespace());
    }
}
