package io.steadyset.tools;

import static io.steadyset.testing.Manifests.*;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Note;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures the operator on a control plane of its own, and prints a table. It judges nothing. */
public final class Benchmark {
    private static final int SETS = 200;
    private static final int REVIEWS = 1000;

    private Benchmark() {}

    public static void main(String[] arguments) {
        try (ControlPlane plane = new ControlPlane()) {
            startUp(plane.cluster);
            OperatorProcess operator =
                    LocalWebhook.start(plane.cluster, Map.of()).operator();
            row("Resident memory with no resources", status(operator, "VmRSS") + " MiB");
            webhook(plane.cluster);
            plan(plane.cluster);
            load(plane.cluster, operator);
        }
        System.exit(0);
    }

    private static void startUp(Cluster cluster) {
        Path kubeconfig = cluster.operatorKubeconfig();
        List<Long> times = new ArrayList<>();
        for (int run = 0; run < 9; run++) {
            long start = System.nanoTime();
            try (OperatorProcess operator = new OperatorProcess(kubeconfig, Map.of())) {
                while (!answers(operator.port) && System.nanoTime() - start < 60e9)
                    Programs.unchecked(() -> {
                        TimeUnit.MILLISECONDS.sleep(5);
                        return null;
                    });
                times.add((System.nanoTime() - start) / 1_000_000);
            }
        }
        Collections.sort(times);
        row("Start to the first scrape, median and slowest of 9", times.get(4) + " ms, " + times.get(8) + " ms");
    }

    private static boolean answers(int port) {
        try (InputStream metrics =
                URI.create("http://127.0.0.1:" + port + "/q/metrics").toURL().openStream()) {
            return metrics.readAllBytes().length > 0;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** The dearest review: each wish is new, so it is planned in full. */
    private static void webhook(Cluster cluster) {
        Workload db = Workload.inNewNamespace(cluster, "webhook", "db");
        LocalWebhook.cover(db);
        ObjectNode manifest = asStatefulSet(steadySet("db", replicas(3)));
        manifest.withObject("/metadata/labels").put(Keys.ENABLED, "true");
        db.create(manifest).awaitSetSettled();
        ObjectNode grown = db.set().json();
        size("2Gi").accept(grown.withObject("/spec"));
        List<Double> times = new ArrayList<>();
        for (int review = 0; review < REVIEWS; review++) {
            long start = System.nanoTime();
            ObjectNode answer = cluster.api.send(
                    "PUT", Kind.STATEFUL_SET.path("webhook", "db") + "?dryRun=All&fieldManager=user", Api.JSON, grown);
            times.add((System.nanoTime() - start) / 1e6);
            if (Note.on(new LiveSet(answer)).isEmpty()) throw new AssertionError("the webhook did not answer");
        }
        Collections.sort(times);
        row(
                "A whole update through the webhook, median and 99th percentile of " + REVIEWS,
                "%.0f ms, %.0f ms".formatted(times.get(REVIEWS / 2), times.get(REVIEWS * 99 / 100)));
    }

    private static void plan(Cluster cluster) {
        Workload db = Workload.inNewNamespace(cluster, "plan", "db");
        db.apply(steadySet("db", replicas(3)));
        db.awaitReady();
        String file = Json.text(steadySet("db", replicas(3), size("2Gi"), image("app:2")));
        String[] plan = Stream.concat(
                        OperatorProcess.program().stream(),
                        Stream.of("plan", "-f", "-", "-n", "plan", "--kubeconfig", cluster.kubeconfig.toString()))
                .toArray(String[]::new);
        List<Long> ours = new ArrayList<>();
        List<Long> theirs = new ArrayList<>();
        for (int run = 0; run < 21; run++) {
            ours.add(millis(() -> Programs.run(file, plan)));
            theirs.add(millis(() -> db.tryKubectl(file, "diff", "-f", "-")));
        }
        Stream.of(ours, theirs).forEach(Collections::sort);
        row(
                "`plan` beside `kubectl diff` on the same file, medians of 21",
                "%d ms, %d ms: %.1f times"
                        .formatted(ours.get(10), theirs.get(10), (double) ours.get(10) / theirs.get(10)));
    }

    /** Both programs exit with 1 for this file. */
    private static long millis(Supplier<Programs.Result> program) {
        long start = System.nanoTime();
        Programs.Result result = program.get();
        if (result.exit() != 1) throw new AssertionError(result.output());
        return (System.nanoTime() - start) / 1_000_000;
    }

    private static void load(Cluster cluster, OperatorProcess operator) {
        List<Workload> sets = IntStream.range(0, SETS / 10)
                .mapToObj(index -> Workload.inNewNamespace(cluster, "load-" + index, ""))
                .flatMap(namespace -> IntStream.range(0, 10).mapToObj(index -> namespace.sibling("db" + index)))
                .toList();
        sets.forEach(set -> set.create(steadySet(set.name(), replicas(1))));
        sets.forEach(Workload::awaitReady);
        sets.forEach(set -> set.edit(size("2Gi")));
        sets.forEach(Workload::awaitReady);
        operator.scrape();
        row(
                "Peak resident memory after creating and growing " + SETS + " sets of one pod",
                status(operator, "VmHWM") + " MiB, of which " + status(operator, "RssAnon") + " anonymous at the end");
        Duration before = operator.handle().info().totalCpuDuration().orElseThrow();
        Wait.throughout(Duration.ofSeconds(30), () -> {});
        row(
                "CPU in 30 idle seconds with those sets",
                operator.handle()
                                        .info()
                                        .totalCpuDuration()
                                        .orElseThrow()
                                        .minus(before)
                                        .toMillis()
                                / 30 + " millicores");
    }

    private static long status(OperatorProcess operator, String field) {
        return Programs.unchecked(() ->
                        Files.readAllLines(Path.of("/proc/" + operator.handle().pid() + "/status")))
                .stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                .sum();
    }

    private static void row(String measure, String result) {
        System.out.println("| " + measure + " | " + result + " |");
    }
}
