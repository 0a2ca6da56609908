package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.steadyset.api.Keys;
import io.steadyset.kube.Api;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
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
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** How quickly the program starts, answers as a webhook, and makes a plan. */
public final class Responses {
    private static final int REVIEWS = 1000;

    private Responses() {}

    public static void measure() {
        try (ControlPlane plane = new ControlPlane()) {
            startUp(plane.cluster);
            LocalWebhook webhook = LocalWebhook.start(plane.cluster, Map.of());
            try (OperatorProcess operator = webhook.operator()) {
                webhook(plane.cluster, webhook.port());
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

    /** The dearest review: each pending change is new, so it is planned in full. */
    private static void webhook(Cluster cluster, int port) {
        Workload db = Workload.inNewNamespace(cluster, "webhook", "db");
        LocalWebhook.cover(db);
        ObjectNode manifest = asStatefulSet(steadySet("db", replicas(3)));
        manifest.withObject("/metadata/labels").put(Keys.ENABLED, "true");
        db.create(manifest).awaitSetSettled();
        ObjectNode grown = db.set().json();
        size("2Gi").accept(grown.withObject("/spec"));
        ObjectNode review = yaml(
                "request: {uid: u, namespace: webhook, operation: UPDATE, kind: {kind: StatefulSet}, options: {fieldManager: user}}");
        review.withObject("/request")
                .<ObjectNode>set("object", grown)
                .set("oldObject", db.set().json());
        try (KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(Config.empty())
                        .withMasterUrl("https://127.0.0.1:" + port)
                        .withTrustCerts()
                        .withDisableHostnameVerification()
                        .build())
                .build()) {
            Api webhook = new Api(client);
            Table.row(
                    "The webhook's answer, 99th percentile of 1,000",
                    slowest(() -> webhook.send("POST", "admit", Api.JSON, review)
                            .at("/response/patch")
                            .isTextual()),
                    "",
                    "",
                    "50 ms");
        }
        Table.row(
                "A whole update through the API server and the webhook, the same",
                slowest(() -> PendingChange.on(new LiveSet(cluster.api.send(
                                "PUT",
                                Kind.STATEFUL_SET.path("webhook", "db") + "?dryRun=All&fieldManager=user",
                                Api.JSON,
                                grown)))
                        .isPresent()),
                "",
                "",
                "");
    }

    private static String slowest(BooleanSupplier noted) {
        List<Long> times = Stream.generate(() -> Table.millis(() ->
                        assertThat(noted.getAsBoolean()).as("the wish is noted").isTrue()))
                .limit(REVIEWS)
                .sorted()
                .toList();
        return Table.amount(times.get(REVIEWS * 99 / 100), "ms");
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
        return Table.millis(() -> {
            Programs.Result result = program.get();
            if (result.exit() != 1) throw new AssertionError(result.output());
        });
    }
}
