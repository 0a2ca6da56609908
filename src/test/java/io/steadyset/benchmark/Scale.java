package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Json;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Time and memory as sets are added, beside the StatefulSet controller of the same cluster; then idleness, and other people's objects. */
public final class Scale {
    private static final int STRANGERS = 10_000;
    private static final Duration IDLE = Duration.ofMinutes(5);

    private final ControlPlane plane;
    private final OperatorProcess operator;
    private final List<Workload> sets = new ArrayList<>();

    private Scale(ControlPlane plane, OperatorProcess operator) {
        this.plane = plane;
        this.operator = operator;
    }

    public static void measure() {
        ScheduledExecutorService prometheus = Executors.newSingleThreadScheduledExecutor();
        try (ControlPlane plane = new ControlPlane(true);
                OperatorProcess operator =
                        LocalWebhook.start(plane.cluster, Map.of()).operator()) {
            Scale scale = new Scale(plane, operator);
            var unused = prometheus.scheduleWithFixedDelay(scale::scrape, 30, 30, TimeUnit.SECONDS);
            scale.grow();
            scale.idle();
            prometheus.shutdownNow();
            scale.strangers();
        }
    }

    private void grow() {
        try (Sight sight = new Sight(plane.cluster)) {
            addUpTo(100);
            Map<String, Long> few = costs(() -> sight.timeGrowth(sets, "2Gi"));
            long fewMebibytes = peak();
            addUpTo(200);
            sight.timeGrowth(sets, "3Gi");
            besideController();
            addUpTo(1000);
            Map<String, Long> many = costs(() -> sight.timeGrowth(sets, "4Gi"));
            besideController();
            many.forEach((what, millis) ->
                    Table.ratio("Growing 1,000 sets, beside 100: " + what, millis, few.get(what), "ms", 10));
            Table.ratio("Peak RSS with 1,000 sets, beside 100", peak(), fewMebibytes, "MiB", 10);
            Table.row(
                    "Anonymous memory with 1,000 sets",
                    Table.amount(mebibytes(operator.handle(), "RssAnon"), "MiB"),
                    Table.amount(mebibytes(plane.process("statefulset"), "RssAnon"), "MiB"),
                    "",
                    "");
        }
    }

    /** All share the same cores, so the CPU times say whose the elapsed time is. */
    private Map<String, Long> costs(LongSupplier timed) {
        Map<String, LongSupplier> clocks = new LinkedHashMap<>();
        clocks.put("the operator's CPU", () -> cpu(operator.handle()));
        clocks.put("the API server's CPU", () -> cpu(plane.process("kube-apiserver")));
        clocks.put("etcd's CPU", () -> cpu(plane.process("etcd")));
        clocks.put(
                "the controllers' CPU",
                () -> Stream.of("statefulset", "kube-controller-manager", "kube-scheduler")
                        .map(plane::process)
                        .mapToLong(Scale::cpu)
                        .sum());
        clocks.put("the benchmark's own CPU", () -> cpu(ProcessHandle.current()));
        Map<String, Long> before = clocks.keySet().stream()
                .collect(Collectors.toMap(what -> what, what -> clocks.get(what).getAsLong()));
        Map<String, Long> costs = new LinkedHashMap<>(Map.of("elapsed", timed.getAsLong()));
        clocks.forEach((what, clock) -> costs.put(what, clock.getAsLong() - before.get(what)));
        return costs;
    }

    private static long cpu(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toMillis();
    }

    private void addUpTo(int count) {
        sets.addAll(Fleet.create(plane.cluster, "load", sets.size(), count, name -> steadySet(name, replicas(1))));
        sets.forEach(Workload::awaitReady);
    }

    private void besideController() {
        Table.ratio(
                "Peak RSS with " + Table.amount(sets.size(), "sets") + ", beside the StatefulSet controller",
                peak(),
                mebibytes(plane.process("statefulset"), "VmHWM"),
                "MiB",
                1.5);
    }

    private void idle() {
        Wait.throughout(Duration.ofSeconds(5), () -> {});
        int writes = plane.audit.writes("").size();
        long cpu = cpu(operator.handle());
        Programs.unchecked(() -> new CountDownLatch(1).await(IDLE.toSeconds(), TimeUnit.SECONDS));
        Table.row(
                "Writes in five idle minutes with 1,000 sets",
                "" + (plane.audit.writes("").size() - writes),
                "",
                "",
                "0");
        Table.row(
                "CPU meanwhile",
                Table.amount((cpu(operator.handle()) - cpu) / IDLE.toSeconds(), "millicores"),
                "",
                "",
                "");
    }

    /** One process sees them arrive, and the next one lists them at its start. */
    private void strangers() {
        List<Workload> namespaces = IntStream.range(0, 100)
                .mapToObj(index -> Workload.inNewNamespace(plane.cluster, "others-" + index, ""))
                .toList();
        plane.stopControllers();
        long without = peakOfANewProcess();
        Parallel.forEach(
                namespaces,
                4,
                where -> IntStream.range(0, STRANGERS / namespaces.size()).forEach(index -> {
                    JsonNode spec = steadySet("other").path("spec");
                    ObjectNode claim = Json.copy(spec.at("/volumeClaimTemplates/0"));
                    claim.withObject("/metadata")
                            .put("name", "data-other-" + index)
                            .put("namespace", where.namespace());
                    plane.cluster.api.create(Kind.CLAIM, claim);
                    ObjectNode pod = Json.copy(spec.path("template"));
                    pod.withObject("/metadata").put("name", "other-" + index).put("namespace", where.namespace());
                    with(
                                    "/spec/volumes",
                                    "[{name: data, persistentVolumeClaim: {claimName: data-other-" + index + "}}]")
                            .accept(pod);
                    plane.cluster.api.create(Kind.POD, pod);
                }));
        long with = Math.max(peak(), peakOfANewProcess());
        Table.row(
                "Peak RSS with 10,000 pods and 10,000 claims of others, beside none",
                Table.amount(with, "MiB"),
                Table.amount(without, "MiB"),
                "%+d MiB".formatted(with - without),
                "+20 MiB");
    }

    private long peakOfANewProcess() {
        operator.close();
        operator.start();
        operator.awaitHealthy();
        Wait.eventually(() -> {
            Wait.throughout(Duration.ofSeconds(5), () -> {});
            assertThat(operator.scrape().sum("steadyset_phase", "phase=\"Ready\""))
                    .isEqualTo(sets.size());
        });
        return peak();
    }

    private void scrape() {
        operator.get("/q/metrics").then().statusCode(200).extract().asByteArray();
    }

    private long peak() {
        scrape();
        return mebibytes(operator.handle(), "VmHWM");
    }

    private static long mebibytes(ProcessHandle process, String field) {
        return Programs.unchecked(() -> Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                .sum();
    }
}
