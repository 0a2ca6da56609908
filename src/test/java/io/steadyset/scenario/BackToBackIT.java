package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.testing.Manifests;
import io.steadyset.testing.Wait;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

@org.junit.jupiter.api.Order(1)
class BackToBackIT extends Scenario {
    private static final int RECREATES = Integer.getInteger("recreates", 200);

    @Test
    void losesNoPodInRecreatesBackToBack() {
        var pods = running(Manifests.replicas(3));
        Set<String> sets = new HashSet<>(Set.of(db.set().uid()));
        for (int round = 0; round < RECREATES; round++) {
            String policy = round % 2 == 0 ? "OrderedReady" : "Parallel";
            db.edit(with("/podManagementPolicy", policy));
            // The next edit comes as soon as the new set exists, before it has adopted anything.
            Wait.eventually(
                    () -> assertThat(db.set().spec().path("podManagementPolicy").asText())
                            .isEqualTo(policy));
            sets.add(db.set().uid());
        }
        db.awaitReady();
        assertThat(sets).hasSize(RECREATES + 1);
        assertKept(db, pods);
        assertMetric(RECREATES, "steadyset_operations_total", "operation=\"recreation\"", "result=\"success\"");
        assertMetric(0, "steadyset_pod_restarts_unexpected_total");
    }
}
