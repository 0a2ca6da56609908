package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static java.util.Objects.requireNonNull;

import io.steadyset.model.Json;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.Helm;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import io.steadyset.testing.RealDatabase;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A pod's time down in a migration, on a real cluster of two nodes that has the operator, with a client writing. Medians of three. */
public final class Migrations {
    private static final int RUNS = Integer.getInteger("migration.runs", 3);
    private static final int MEBIBYTES = Integer.getInteger("migration.mebibytes", 2048);
    private static final int FILES = Integer.getInteger("migration.files", 500_000);
    private static final String HELM =
            System.getenv().getOrDefault("STEADYSET_E2E_HELM", "helm").split(":", -1)[0];
    private static final long SWAP = 4000;

    private Migrations() {}

    public static void measure() {
        System.setProperty("patience", "1200");
        Cluster cluster = new Cluster(
                Path.of(requireNonNull(System.getenv("STEADYSET_E2E_KUBECONFIG"), "Set STEADYSET_E2E_KUBECONFIG.")),
                Programs.scratch("benchmark"));
        String only = System.getProperty("migration.only", ".*");
        if ("sqlite".matches(only)) compare("SQLite, one file", sqlite(cluster));
        if ("postgres".matches(only)) compare("PostgreSQL under pgbench", postgres(cluster));
        if ("files".matches(only)) compareListing(smallFiles(cluster));
    }

    private static Workload workload(Cluster cluster, String name) {
        return Workload.inNewNamespace(
                cluster, "benchmark-" + UUID.randomUUID().toString().substring(0, 8), name);
    }

    private static MovedPod sqlite(Cluster cluster) {
        Workload app = workload(cluster, "app");
        Path folder = Path.of(System.getenv("STEADYSET_E2E_DATABASES"));
        new Helm(HELM, app)
                .run("install", "app", folder.resolve("sqlite").toString(), "--wait")
                .orThrow();
        app.awaitSetSettled();
        MovedPod pod = new MovedPod(app);
        pod.shell("sqlite3 /data/app.db 'create table filler as select randomblob(1 << 20) from generate_series(1, "
                + MEBIBYTES + ")'");
        app.kubectl("apply", "-f", folder.resolve("sqlite-writer.yaml").toString());
        Wait.until(
                "the client writes",
                () -> app.kubectl("logs", "writer").lines().anyMatch(line -> line.matches("[0-9.]+ [0-9]+")));
        return pod;
    }

    private static MovedPod postgres(Cluster cluster) {
        RealDatabase.Patroni patroni = new RealDatabase.Patroni(cluster);
        patroni.install(HELM, "--set", "replicas=1,size=5Gi");
        patroni.startLoad(MEBIBYTES / 15);
        return new MovedPod(patroni.db);
    }

    /** One file in 5,000 is rewritten every second. */
    private static MovedPod smallFiles(Cluster cluster) {
        Workload db = workload(cluster, "db");
        String writer = "trap exit TERM; cd /data; while true; do sleep 1 & wait; [ -e full ] || continue;"
                + " for i in $(seq 0 5000 %d); do echo $RANDOM > $((i / 1000))/$i; done; done".formatted(FILES - 1);
        db.apply(Manifests.asStatefulSet(steadySet(
                "db",
                replicas(1),
                size("5Gi"),
                image("localhost/db:1"),
                with("/template/spec/containers/0/command", Json.text(List.of("bash", "-c", writer))))));
        db.awaitSetSettled();
        MovedPod pod = new MovedPod(db);
        pod.shell("""
                cd /data; python3 -c '
                import os
                for i in range(%d):
                    os.makedirs(str(i // 1000), exist_ok=True)
                    with open(f"{i // 1000}/{i}", "wb") as file: file.write(os.urandom(1000))
                '; sync; touch full""".formatted(FILES));
        // The image has only BusyBox, whose find has no -ls.
        db.kubectl("cp", "/usr/bin/find", "db-0:/data/find");
        return pod;
    }

    private static void compare(String name, MovedPod pod) {
        List<Long> restarts = new ArrayList<>();
        List<Long> reads = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            // What the client changes in five seconds. A restart may touch every file, as fsGroup does.
            String changed = pod.shell("touch /tmp/since; sleep 5; find /data -type f -newer /tmp/since")
                    .replace('\n', ' ');
            restarts.add(pod.restart());
            reads.add(pod.afterRestart("cat " + changed + " > /dev/null || true"));
        }
        long byHand = Table.median(runs(pod::byHand));
        List<MovedPod.Move> local = runs(() -> pod.migrate(false));
        List<MovedPod.Move> remote = runs(() -> pod.migrate(true));
        long down = median(local, MovedPod.Move::down);
        row(
                name + ", beside a restart and one read of the changed files",
                down,
                Table.median(restarts),
                Table.median(reads),
                1.5);
        Table.ratio("The same, beside stop, `rsync`, compare and start", down, byHand, "ms", 0.5);
        Table.ratio(
                "The same to the other node, beside the local move",
                median(remote, MovedPod.Move::down),
                down,
                "ms",
                1.5);
        estimates(Stream.concat(local.stream(), remote.stream()).toList());
        pod.db.kubectl("delete", "namespace", pod.db.namespace());
    }

    private static void compareListing(MovedPod pod) {
        List<Long> restarts = new ArrayList<>();
        List<Long> listings = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            restarts.add(pod.restart());
            listings.add(pod.afterRestart("/data/find /data -ls > /dev/null"));
        }
        List<MovedPod.Move> moves = runs(() -> pod.migrate(false));
        row(
                "%,d small files, beside a restart and one `find -ls`".formatted(FILES),
                median(moves, MovedPod.Move::down),
                Table.median(restarts),
                Table.median(listings),
                3);
        estimates(moves);
        pod.db.kubectl("delete", "namespace", pod.db.namespace());
    }

    private static void row(String measure, long down, long restart, long look, double looks) {
        Table.row(
                measure,
                Table.amount(down, "ms"),
                Table.amount(restart, "ms") + " and " + Table.amount(look, "ms"),
                "%+,d ms".formatted(down - restart),
                "%+,d ms".formatted(Math.round(looks * look) + SWAP));
    }

    private static void estimates(List<MovedPod.Move> moves) {
        Table.ratio(
                "Its estimate, beside the time down",
                median(moves, MovedPod.Move::estimate),
                median(moves, MovedPod.Move::down),
                "ms",
                0);
        Table.row(
                "Its time left, at worst off by",
                "",
                "",
                moves.stream()
                        .flatMap(move -> move.worstGuess().stream().boxed())
                        .max(Double::compare)
                        .map("%.2f times"::formatted)
                        .orElse("too short"),
                "2.0 times");
    }

    private static <T> List<T> runs(Supplier<T> action) {
        return Stream.generate(action).limit(RUNS).toList();
    }

    private static long median(List<MovedPod.Move> moves, ToLongFunction<MovedPod.Move> figure) {
        return Table.median(moves.stream().map(figure::applyAsLong).toList());
    }
}
