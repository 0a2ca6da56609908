package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;

import io.steadyset.testing.Cluster;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The growths of {@link Scale} as {@link BareCalls} with no operator running, to show how Kubernetes itself scales. */
public final class Floor {
    /** As many as the operator recreates at a time. */
    private static final int AT_ONCE = 8;

    private final Cluster cluster;
    private final Sight sight;
    private final List<Workload> sets = new ArrayList<>();
    private int gibibytes = 1;

    private Floor(Cluster cluster, Sight sight) {
        this.cluster = cluster;
        this.sight = sight;
    }

    public static void measure() {
        try (ControlPlane plane = new ControlPlane(true);
                Sight sight = new Sight(plane.cluster)) {
            Floor floor = new Floor(plane.cluster, sight);
            long few = floor.meanGrowthOf(100);
            Table.ratio(
                    "Growing 1,000 sets, beside 100: bare calls with no operator",
                    floor.meanGrowthOf(1000),
                    few,
                    "ms",
                    0);
        }
    }

    private long meanGrowthOf(int count) {
        sets.addAll(
                Fleet.create(cluster, "load", sets.size(), count, name -> asStatefulSet(steadySet(name, replicas(1)))));
        timeGrowth();
        int runs = Scale.GROWTHS_PER_SIZE / count;
        return LongStream.generate(this::timeGrowth).limit(runs).sum() / runs;
    }

    private long timeGrowth() {
        String size = ++gibibytes + "Gi";
        long millis = Table.millis(() -> Parallel.forEach(sets, AT_ONCE, db -> new BareCalls(sight, db).grow(1, size)));
        sets.forEach(Workload::awaitSetSettled);
        return millis;
    }
}
