package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Memory as sets are added, beside the StatefulSet controller of the same cluster; then idleness, and other people's objects. */
public final class Scale {
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final int READS_IN_A_RECONCILE = 5;

    private static final int STRANGERS = 10_000;

    private final ControlPlane plane;
    private final OperatorProcess operator;
    private final List<Workload> sets = new ArrayList<>();
    private int gibibytes = 1;

    private Scale(ControlPlane plane, OperatorProcess operator) {
        this.plane = plane;
        this.operator = operator;
    }

    public static void measure() {
        try (ControlPlane plane = new ControlPlane(true);
                OperatorProcess operator =
                        LocalWebhook.start(plane.cluster, Map.of()).operator()) {
            Scale scale = new Scale(plane, operator);
            try (Scrapes scrapes = new Scrapes(Duration.ofSeconds(30), operator)) {
                scale.grow();
            }
            scale.strangers();
        }
    }

    private void grow() {
        try (Sight sight = new Sight(plane.cluster)) {
            addUpTo(100, sight);
            // The peak goes on rising for a while.
            long fewMillis = Table.median(IntStream.range(0, 5)
                    .mapToObj(run -> sight.timeGrowth(sets, nextSize()))
                    .toList());
            long fewMebibytes = peak();
            long fewAbsence = sight.longestAbsence();
            addUpTo(200, sight);
            besideController();
            long manyMillis = addUpTo(1000, sight);
            besideController();
            Table.ratio("Growing 1,000 sets, beside the median for 100", manyMillis, fewMillis, "ms", 0);
            Table.ratio(
                    "The longest that a set is absent as 1,000 grow, beside 100",
                    sight.longestAbsence(),
                    fewAbsence,
                    "ms",
                    0);
            Table.ratio("Peak RSS with 1,000 sets, beside 100", peak(), fewMebibytes, "MiB", 10);
            Table.row(
                    "Anonymous memory with 1,000 sets",
                    Table.amount(Usage.mebibytes(operator.handle(), "RssAnon"), "MiB"),
                    Table.amount(Usage.mebibytes(plane.process("statefulset"), "RssAnon"), "MiB"),
                    "",
                    "");
            idle();
        }
    }

    private String nextSize() {
        return ++gibibytes + "Gi";
    }

    /** Returns how long it then takes to grow all. For the new ones that is a leap, past the default growth factor. */
    private long addUpTo(int count, Sight sight) {
        sets.addAll(Fleet.create(
                plane.cluster,
                "load",
                sets.size(),
                count,
                name -> steadySet(name, replicas(1), with("/expansion", "{maxGrowthFactor: 100}"))));
        sets.forEach(Workload::awaitReady);
        return sight.timeGrowth(sets, nextSize());
    }

    private void besideController() {
        Table.ratio(
                "Peak RSS with " + Table.amount(sets.size(), "sets") + ", beside the StatefulSet controller",
                peak(),
                Usage.mebibytes(plane.process("statefulset"), "VmHWM"),
                "MiB",
                1.6);
    }

    private void idle() {
        Wait.throughout(Duration.ofSeconds(5), () -> {});
        int writes = plane.audit.writes("").size();
        long cpu = Usage.cpuMillis(operator.handle());
        long millis = Table.millis(() -> Wait.throughout(IDLE, () -> {}));
        long millicores = 1000 * (Usage.cpuMillis(operator.handle()) - cpu) / millis;
        Table.row("The operator's CPU with 1,000 idle sets", Table.amount(millicores, "millicores"), "", "", "");

        // An annotation that the set does not inherit starts the reconcile that each would get every ten minutes.
        long requests = plane.audit.count();
        Parallel.forEach(
                sets,
                4,
                db -> db.modify(Kind.STEADY_SET, db.name(), with("/metadata/annotations", "{steadyset.io/poke: a}")));
        Wait.eventually(() -> {
            Wait.throughout(Duration.ofSeconds(5), () -> {});
            assertThat(plane.audit.count() - requests)
                    .isGreaterThanOrEqualTo((long) READS_IN_A_RECONCILE * sets.size());
        });
        Table.row(
                "Writes meanwhile and in a reconcile of each, beside the reads",
                "" + (plane.audit.writes("").size() - writes),
                Table.amount(plane.audit.count() - requests, "requests"),
                "",
                "0");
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

    private long peak() {
        Scrapes.once(operator);
        return Usage.mebibytes(operator.handle(), "VmHWM");
    }
}
