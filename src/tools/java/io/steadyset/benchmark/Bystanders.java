package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.steadySet;

import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What StatefulSets cost that have not opted in. Listing the first thousand touches pages that any work would. */
public final class Bystanders {
    private static final int NAMESPACES = 100;

    private Bystanders() {}

    public static void measure() {
        try (ControlPlane plane = new ControlPlane()) {
            List<Workload> namespaces = IntStream.range(0, NAMESPACES)
                    .mapToObj(index -> Workload.inNewNamespace(plane.cluster, "others-" + index, ""))
                    .toList();
            plane.stopControllers();
            add(namespaces, 0, 1000);
            long few = peakOfANewProcess(plane);
            add(namespaces, 1000, 10_000);
            long many = peakOfANewProcess(plane);
            Table.row(
                    "Peak RSS with 10,000 sets that have not opted in, beside 1,000",
                    Table.amount(many, "MiB"),
                    Table.amount(few, "MiB"),
                    "%+d MiB".formatted(many - few),
                    "");
        }
    }

    private static void add(List<Workload> namespaces, int from, int to) {
        Parallel.forEach(
                IntStream.range(from, to).boxed().toList(),
                4,
                index -> namespaces.get(index % NAMESPACES).create(asStatefulSet(steadySet("other-" + index))));
    }

    private static long peakOfANewProcess(ControlPlane plane) {
        try (OperatorProcess operator =
                LocalWebhook.start(plane.cluster, Map.of()).operator()) {
            Wait.throughout(Duration.ofSeconds(20), () -> Scrapes.once(operator));
            return Usage.mebibytes(operator.handle(), "VmHWM");
        }
    }
}
