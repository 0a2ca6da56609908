package io.steadyset.faults;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.testing.Cluster;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Workload;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Random histories side by side. A seed fixes the steps; where they fall in an operation is left to the clock. */
@Order(1)
class HistoryIT {
    private static final long FIRST_SEED = Long.getLong("history.seed", 1);
    private static final int HISTORIES = Integer.getInteger("history.count", 6);
    private static final int STEPS = Integer.getInteger("history.steps", 15);
    private static final int AT_ONCE = 16;

    @Test
    void everyInvariantHolds() {
        Cluster cluster = ControlPlane.shared().cluster;
        try (Stage stage = new Stage(cluster, "own-operator=history")) {
            Parallel.forEach(
                    LongStream.range(FIRST_SEED, FIRST_SEED + HISTORIES).boxed().toList(), AT_ONCE, seed -> {
                        Workload db = Workload.inNewNamespace(cluster, "history-" + seed, "db");
                        new History(db, stage, seed, yaml("own-operator: history")).run(STEPS);
                    });
            assertThat(stage.operator.output()).doesNotContain("ERROR history-");
        }
    }
}
