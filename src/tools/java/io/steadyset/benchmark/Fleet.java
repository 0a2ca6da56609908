package io.steadyset.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Many workloads, ten to a namespace. */
final class Fleet {
    private Fleet() {}

    /** Returns once their pods run. Both bounds are multiples of ten. */
    static List<Workload> create(
            Cluster cluster, String prefix, int from, int to, Function<String, ObjectNode> manifest) {
        List<Workload> all = new CopyOnWriteArrayList<>();
        Parallel.forEach(IntStream.range(from / 10, to / 10).boxed().toList(), 4, number -> {
            Workload namespace = Workload.inNewNamespace(cluster, prefix + "-" + number, "");
            List<Workload> ten = IntStream.range(0, 10)
                    .mapToObj(index -> namespace.sibling("db" + index))
                    .toList();
            ten.forEach(db -> db.create(manifest.apply(db.name())));
            ten.forEach(db -> Wait.until(db + " has a set", () -> db.set() != null));
            ten.forEach(Workload::awaitSetSettled);
            all.addAll(ten);
        });
        return List.copyOf(all);
    }
}
