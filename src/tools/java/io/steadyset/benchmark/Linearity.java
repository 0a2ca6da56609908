package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;

import io.steadyset.testing.AuditLog;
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
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Grows 1,000 sets on one cluster while 100 are grown again and again on another. The machine's speed
 * varies by more than the two differ, so the clusters run in {@link Alternation}.
 */
public final class Linearity {
    /** As many as the operator recreates at a time. */
    private static final int AT_ONCE = 8;

    /** A whole number of scrapes and volume syncs, and over before Go forces a collection, which a busy process is spared. */
    private static final Duration IDLE = Duration.ofMinutes(1);

    private Linearity() {}

    /** @param growth grows every set once more, and returns how long that took */
    private record Side(AuditLog audit, Usage usage, LongSupplier growth) {}

    /** The means over some growths: of their time, of the time until the next could start, and of what was used in that. */
    private record Mean(long millis, Map<String, Long> used, long requests) {

        static Mean of(Side side, BooleanSupplier enough) {
            long before = side.audit.count();
            List<Long> times = new ArrayList<>();
            Map<String, Long> used = side.usage.during(() -> Table.millis(() -> {
                do times.add(side.growth.getAsLong());
                while (!enough.getAsBoolean());
            }));
            used.replaceAll((what, millis) -> millis / times.size());
            return new Mean(
                    times.stream().mapToLong(Long::longValue).sum() / times.size(),
                    used,
                    (side.audit.count() - before) / times.size());
        }

        /** The CPU time of all processes, less what they would have used anyway. */
        long net(Map<String, Long> idleMillicores) {
            return idleMillicores.keySet().stream()
                    .mapToLong(one -> used.get(one) - idleMillicores.get(one) * used.get(Usage.ELAPSED) / 1000)
                    .sum();
        }
    }

    public static void ofTheOperator() {
        try (Site few = new Site();
                Site many = new Site();
                OperatorProcess small = few.operator();
                OperatorProcess large = many.operator();
                // Every 30 s of an operator's own time.
                Scrapes scrapes = new Scrapes(Duration.ofMinutes(1), List.of(small, large))) {
            compare("Growing 1,000 sets, beside 100", few.steadySets(100, small), many.steadySets(1000, large), 10);
        }
    }

    /** How Kubernetes itself scales. */
    public static void ofBareCalls() {
        try (Site few = new Site();
                Site many = new Site()) {
            compare("Growing 1,000 sets by bare calls, beside 100", few.plainSets(100), many.plainSets(1000), 0);
        }
    }

    private static void compare(String title, Side few, Side many, double target) {
        try (Alternation limit = new Alternation(few.usage.processes(), many.usage.processes())) {
            together(few, many);
            List<Mean> means = together(few, many);
            limit.check();
            Mean small = means.get(0);
            Mean large = means.get(1);
            // Each side runs for half of the time that passes.
            Table.ratio(title, large.millis / 2, small.millis / 2, "ms", target);
            if (few.usage.owners().containsKey(Usage.OPERATOR))
                Table.ratio("The operator's requests", large.requests, small.requests, "requests", 0);
            few.usage
                    .owners()
                    .keySet()
                    .forEach(whose -> Table.ratio(
                            whose,
                            large.used.get(whose),
                            small.used.get(whose),
                            "ms",
                            whose.equals(Usage.OPERATOR) ? target : 0));

            Wait.throughout(Duration.ofSeconds(15), () -> {});
            var idle = CompletableFuture.supplyAsync(() -> many.usage.idle(IDLE));
            Map<String, Long> smallIdle = few.usage.idle(IDLE);
            Map<String, Long> largeIdle = idle.join();
            limit.check();
            Table.ratio("All of them when idle", sum(largeIdle), sum(smallIdle), "millicores", 0);
            Table.ratio("All of them in the growth, less that", large.net(largeIdle), small.net(smallIdle), "ms", 0);
        }
    }

    private static long sum(Map<String, Long> amounts) {
        return amounts.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The growths of the few for as long as the one of the many takes. */
    private static List<Mean> together(Side few, Side many) {
        var large = CompletableFuture.supplyAsync(() -> Mean.of(many, () -> true));
        return List.of(Mean.of(few, large::isDone), large.join());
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
            return new Side(plane.audit, Usage.of(plane, operator), () -> sight.timeGrowth(sets, nextSize()));
        }

        Side plainSets(int count) {
            List<Workload> sets =
                    Fleet.create(plane.cluster, "load", 0, count, name -> asStatefulSet(steadySet(name, replicas(1))));
            return new Side(plane.audit, Usage.of(plane), () -> {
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
