package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;

import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Grows 1,000 sets on one cluster while 100 are grown again and again on another. The machine's speed
 * varies by more than the two differ, so the clusters run in {@link Alternation}.
 */
public final class Linearity {
    /** As many as the operator recreates at a time. */
    private static final int AT_ONCE = 8;

    private Linearity() {}

    /** @param growth grows every set once more, and returns how long that took */
    private record Side(Usage usage, LongSupplier growth) {}

    public static void ofTheOperator() {
        var prometheus = Executors.newSingleThreadScheduledExecutor();
        try (Site few = new Site();
                Site many = new Site();
                OperatorProcess small = few.operator();
                OperatorProcess large = many.operator()) {
            // Every 30 s of an operator's own time.
            for (OperatorProcess operator : List.of(small, large)) {
                var unused = prometheus.scheduleAtFixedRate(() -> Usage.scrape(operator), 60, 60, TimeUnit.SECONDS);
            }
            compare("Growing 1,000 sets, beside 100: ", few.steadySets(100, small), many.steadySets(1000, large), 10);
        } finally {
            prometheus.shutdownNow();
        }
    }

    /** How Kubernetes itself scales. */
    public static void ofBareCalls() {
        try (Site few = new Site();
                Site many = new Site()) {
            compare("The same as bare calls: ", few.plainSets(100), many.plainSets(1000), 0);
        }
    }

    private static void compare(String title, Side few, Side many, double target) {
        try (var unused = new Alternation(few.usage.processes(), many.usage.processes())) {
            round(few, many);
            List<Map<String, Long>> used = round(few, many);
            used.get(1).forEach((what, millis) -> {
                // Each side runs for half of the time that passes.
                int share = what.equals(Usage.ELAPSED) ? 2 : 1;
                Table.ratio(
                        title + what,
                        millis / share,
                        used.get(0).get(what) / share,
                        "ms",
                        Usage.isOurs(what) ? target : 0);
            });
        }
    }

    /** What the mean growth of the few uses, and what the one of the many does. */
    private static List<Map<String, Long>> round(Side few, Side many) {
        var large = CompletableFuture.supplyAsync(() -> many.usage.of(many.growth));
        Map<String, Long> small = new LinkedHashMap<>();
        int runs = 0;
        do {
            few.usage.of(few.growth).forEach((what, millis) -> small.merge(what, millis, Long::sum));
            runs++;
        } while (!large.isDone());
        for (var entry : small.entrySet()) entry.setValue(entry.getValue() / runs);
        return List.of(small, large.join());
    }

    private static final class Site implements AutoCloseable {
        private final ControlPlane plane = new ControlPlane(true);
        private final Sight sight = new Sight(plane.cluster);
        private int gibibytes = 1;

        OperatorProcess operator() {
            return LocalWebhook.start(plane.cluster, Map.of()).operator();
        }

        Side steadySets(int count, OperatorProcess operator) {
            List<Workload> sets = Fleet.create(plane.cluster, "load", 0, count, name -> steadySet(name, replicas(1)));
            sets.forEach(Workload::awaitReady);
            return new Side(Usage.of(plane, operator), () -> sight.timeGrowth(sets, nextSize()));
        }

        Side plainSets(int count) {
            List<Workload> sets =
                    Fleet.create(plane.cluster, "load", 0, count, name -> asStatefulSet(steadySet(name, replicas(1))));
            return new Side(Usage.of(plane), () -> {
                String size = nextSize();
                long millis = Table.millis(
                        () -> Parallel.forEach(sets, AT_ONCE, db -> new BareCalls(sight, db).grow(1, size)));
                sets.forEach(Workload::awaitSetSettled);
                return millis;
            });
        }

        private String nextSize() {
            return ++gibibytes + "Gi";
        }

        @Override
        public void close() {
            sight.close();
            plane.close();
        }
    }
}
