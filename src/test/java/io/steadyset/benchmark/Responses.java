package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;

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
import io.steadyset.testing.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** How quickly the program starts, answers as a webhook, and makes a plan. */
public final class Responses {
    private static final int REVIEWS = 1000;

    private Responses() {}

    public static void measure() {
        try (ControlPlane plane = new ControlPlane()) {
            startUp(plane.cluster);
            try (OperatorProcess operator =
                    LocalWebhook.start(plane.cluster, Map.of()).operator()) {
                webhook(plane.cluster);
                plan(plane.cluster);
            }
        }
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
        Table.row("Start to the first scrape, slowest of 9", times.get(8) + " ms", "", "", "1,000 ms");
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
        Table.row(
                "An update through the webhook, 99th percentile of " + REVIEWS,
                "%.0f ms".formatted(times.get(REVIEWS * 99 / 100)),
                "",
                "",
                "50 ms");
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
        Table.ratio("`plan` beside `kubectl diff`, medians of 21", Table.median(ours), Table.median(theirs), "ms", 2);
    }

    /** Both programs exit with 1 for this file. */
    private static long millis(Supplier<Programs.Result> program) {
        long start = System.nanoTime();
        Programs.Result result = program.get();
        if (result.exit() != 1) throw new AssertionError(result.output());
        return (System.nanoTime() - start) / 1_000_000;
    }
}
