package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Programs;
import io.steadyset.testing.SimulatedKubelet;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What autoscaling 1,000 sets on 100 nodes costs, and then {@code volumes} with 10,000 claims. */
public final class FleetVolumes {
    private static final int NODES = 100;
    private static final int SETS = 1000;
    private static final int MEMBERS = 10;
    private static final Duration SETTLING = Duration.ofSeconds(90);

    private FleetVolumes() {}

    public static void measure() {
        try (ControlPlane plane = new ControlPlane(true)) {
            List<SimulatedKubelet> nodes = IntStream.range(0, NODES)
                    .mapToObj(index -> new SimulatedKubelet(plane.cluster, "host-" + index))
                    .toList();

            AtomicInteger next = new AtomicInteger();
            List<Workload> sets = Fleet.create(plane.cluster, "fleet", 0, SETS, name -> {
                ObjectNode set = asStatefulSet(steadySet(
                        name,
                        replicas(1),
                        nodes.get(next.getAndIncrement() % NODES).hosts()));
                set.withObject("/metadata/labels").put("app", name);
                return set;
            });
            Map<String, SimulatedKubelet> byName =
                    nodes.stream().collect(Collectors.toMap(node -> node.node, node -> node));
            Function<Workload, SimulatedKubelet> host = db ->
                    byName.get(db.set().spec().at("/template/spec/nodeName").asText());
            long start = System.nanoTime();
            sets.forEach(db -> {
                Wait.until(
                        "its claim is bound",
                        () -> db.claim("data-" + db.name() + "-0").bound());
                host.apply(db)
                        .report(
                                db,
                                "data-" + db.name() + "-0",
                                () -> SimulatedKubelet.stats(
                                        1024, 100 + (System.nanoTime() - start) / 15_000_000_000L));
            });
            autoscale(plane, sets);
            plane.stopControllers();
            Parallel.forEach(sets, 4, db -> addMembers(db, host.apply(db)));
            try (ApiProxy proxy = ApiProxy.toKubelets(plane.cluster, nodes)) {
                list(plane.cluster, proxy.kubeconfig);
            }
        }
    }

    private static void autoscale(ControlPlane plane, List<Workload> sets) {
        Map<String, String> settings =
                Map.of("STEADYSET_USAGE_CA", SimulatedKubelet.SETTINGS.get("STEADYSET_USAGE_CA"));
        try (OperatorProcess operator =
                        LocalWebhook.start(plane.cluster, settings).operator();
                Scrapes scrapes = new Scrapes(Duration.ofSeconds(30), operator)) {
            Wait.throughout(SETTLING, () -> {});
            long without = Usage.mebibytes(operator.handle(), "VmHWM");

            Parallel.forEach(
                    sets, 4, db -> db.autoscale("maxSize: 10Gi, selector: {matchLabels: {app: " + db.name() + "}}"));
            sets.forEach(db -> db.awaitAutoscaler("Settled", "No claim has to grow"));
            Wait.throughout(Duration.ofSeconds(5), () -> {});
            int writes = plane.audit.writes("").size();
            long cpu = Usage.cpuMillis(operator.handle());
            long millis = Table.millis(() -> Wait.throughout(SETTLING, () -> {}));
            long millicores = 1000 * (Usage.cpuMillis(operator.handle()) - cpu) / millis;
            assertThat(operator.scrape().series("steadyset_volume_used_bytes")).hasSize(SETS);
            long with = Usage.mebibytes(operator.handle(), "VmHWM");
            Table.row(
                    "Peak RSS with 1,000 autoscalers on 100 nodes, beside none",
                    Table.amount(with, "MiB"),
                    Table.amount(without, "MiB"),
                    "%+d MiB".formatted(with - without),
                    "+25 MiB");
            Table.row(
                    "Writes in 90 idle seconds of that",
                    "" + (plane.audit.writes("").size() - writes),
                    "",
                    "",
                    "0");
            Table.row("The operator's CPU meanwhile", Table.amount(millicores, "millicores"), "", "", "");
        }
    }

    /** Copies of the first member, since no controller runs. */
    private static void addMembers(Workload db, SimulatedKubelet host) {
        db.modify(Kind.STATEFUL_SET, db.name(), with("/spec/replicas", "" + MEMBERS));
        Stored claim = db.claim("data-" + db.name() + "-0");
        Stored pod = db.find(Kind.POD, db.name() + "-0").orElseThrow();
        for (int ordinal = 1; ordinal < MEMBERS; ordinal++) {
            for (Stored first : List.of(claim, pod)) {
                ObjectNode copy = (ObjectNode)
                        Json.parse(Json.text(first.json()).replace(db.name() + "-0", db.name() + "-" + ordinal));
                copy.withObject("/metadata").retain("name", "namespace", "labels", "annotations");
                Kind kind = first.equals(pod) ? Kind.POD : Kind.CLAIM;
                db.cluster()
                        .api
                        .replaceStatus(kind, new Stored.Any(db.cluster().api.create(kind, copy)), first.status());
            }
            host.report(db, "data-" + db.name() + "-" + ordinal, () -> SimulatedKubelet.stats(1024, 100));
        }
    }

    private static void list(Cluster cluster, Path kubeconfig) {
        String[] volumes = Stream.concat(
                        OperatorProcess.program().stream(),
                        Stream.of("volumes", "-A", "--kubeconfig", kubeconfig.toString()))
                .toArray(String[]::new);
        List<Long> ours = new ArrayList<>();
        List<Long> theirs = new ArrayList<>();
        for (int run = 0; run < 3; run++) {
            ours.add(Table.millis(() -> assertThat(Programs.run("", volumes).orThrow())
                    .contains("10000 claims with")
                    .doesNotContain("unknown", "measured")));
            theirs.add(Table.millis(() -> cluster.kubectl("", "get", "pvc,sts,pods", "-A", "-o", "json")
                    .orThrow()));
        }
        Table.ratio(
                "`volumes -A` with 10,000 claims, beside `kubectl get pvc,sts,pods -A -o json`, medians of 3",
                Table.median(ours),
                Table.median(theirs),
                "ms",
                2);
    }
}
