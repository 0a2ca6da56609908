package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.kube.Api;
import io.steadyset.model.Kind;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What an operation costs beside its {@link BareCalls}. The two take turns on one control plane. */
public final class Operations {
    private static final int WARM_UP = 5;
    private static final int RECREATES = 31;
    private static final int SETS = 100;

    private Operations() {}

    public static void measure() {
        try (ControlPlane plane = new ControlPlane();
                OperatorProcess operator =
                        new OperatorProcess(plane.cluster.operatorKubeconfig(), Map.of()).awaitHealthy();
                Sight sight = new Sight(plane.cluster)) {
            recreate(plane.cluster, sight);
            grow(plane.cluster, sight);
        }
    }

    private static void recreate(Cluster cluster, Sight sight) {
        Workload owned = Workload.inNewNamespace(cluster, "owned", "db").create(steadySet("db", replicas(3)));
        Workload plain =
                Workload.inNewNamespace(cluster, "plain", "db").create(asStatefulSet(steadySet("db", replicas(3))));
        BareCalls calls = new BareCalls(sight, plain);
        List<Long> ours = new ArrayList<>();
        List<Long> bare = new ArrayList<>();
        for (int round = 0; round < WARM_UP + RECREATES; round++) {
            String policy = round % 2 == 0 ? "OrderedReady" : "Parallel";
            owned.awaitReady();
            plain.awaitSetSettled();
            String old = sight.uid(owned);
            ours.add(Table.millis(() -> {
                cluster.api.send(
                        "PATCH",
                        Kind.STEADY_SET.path("owned", "db"),
                        Api.MERGE_PATCH,
                        yaml("spec: {podManagementPolicy: " + policy + "}"));
                sight.await(owned, () -> sight.adopted(owned, old));
            }));
            owned.awaitReady();
            Wait.throughout(Duration.ofMillis(100), () -> {});
            bare.add(Table.millis(() -> calls.recreate(with("/podManagementPolicy", policy))));
            calls.restoreStrategy();
            Wait.throughout(Duration.ofMillis(100), () -> {});
        }
        Table.ratio(
                "Spec edit to 3 pods adopted, beside bare calls, medians of " + RECREATES,
                Table.median(ours.subList(WARM_UP, ours.size())),
                Table.median(bare.subList(WARM_UP, bare.size())),
                "ms",
                2);
    }

    private static void grow(Cluster cluster, Sight sight) {
        List<Workload> owned = Fleet.create(cluster, "owned", 0, SETS, name -> steadySet(name, replicas(3)));
        List<Workload> plain =
                Fleet.create(cluster, "plain", 0, SETS, name -> asStatefulSet(steadySet(name, replicas(3))));
        owned.forEach(Workload::awaitReady);
        var pods = owned.stream().map(Workload::identities).toList();
        List<Long> ours = new ArrayList<>();
        List<Long> bare = new ArrayList<>();
        for (String size : List.of("2Gi", "3Gi", "4Gi")) {
            plain.forEach(Workload::awaitSetSettled);
            bare.add(Table.millis(() -> Parallel.forEach(plain, SETS, db -> new BareCalls(sight, db).grow(3, size))));
            plain.forEach(Workload::awaitSetSettled);
            ours.add(sight.timeGrowth(owned, size));
        }
        assertThat(owned.stream().map(Workload::identities).toList()).isEqualTo(pods);
        Table.ratio(
                "Growing 100 sets of 3 claims, beside bare calls, medians of 3",
                Table.median(ours),
                Table.median(bare),
                "ms",
                2);
    }
}
