package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;

import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** How many requests one growth takes, from the API server's audit log. With STEADYSET_SHOW_REQUESTS set, it lists them. */
public final class Requests {
    private static final int GROWTHS = 9;

    private Requests() {}

    public static void measure() {
        try (ControlPlane plane = new ControlPlane(true);
                OperatorProcess operator =
                        new OperatorProcess(plane.cluster.operatorKubeconfig(), Map.of()).awaitHealthy()) {
            Workload db =
                    Workload.inNewNamespace(plane.cluster, "requests", "db").create(steadySet("db", replicas(3)));
            List<Long> counts = new ArrayList<>();
            settle(db);
            for (int growth = 1; growth <= GROWTHS; growth++) {
                int before = plane.audit.requests(db).size();
                settle(db.edit(size(1 + growth + "Gi")));
                List<String> made =
                        plane.audit.requests(db).stream().skip(before).toList();
                counts.add((long) made.size());
                if (System.getenv("STEADYSET_SHOW_REQUESTS") != null) made.forEach(System.err::println);
            }
            Table.row(
                    "Requests to grow one set of 3 claims, median of " + GROWTHS,
                    "" + Table.median(counts),
                    "",
                    Collections.min(counts) + " to " + Collections.max(counts),
                    "60");
        }
    }

    /** The reconciles that follow the last status count too. */
    private static void settle(Workload db) {
        db.awaitReady();
        Wait.throughout(Duration.ofSeconds(2), () -> {});
    }
}
