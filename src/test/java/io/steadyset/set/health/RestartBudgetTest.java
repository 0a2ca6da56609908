package io.steadyset.set.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.HealthStatus;
import io.steadyset.model.Pod;
import io.steadyset.testing.Manifests;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartBudgetTest {

    @Test
    void allowsFiveRestartsWithDoublingPauses() {
        HealthStatus.Restarts restarts = null;
        List<Integer> seconds = new ArrayList<>();
        for (int second = 0; second < 3600; second++) {
            Pod zombie = new Pod(Manifests.yaml("metadata: {uid: pod" + seconds.size() + "}"));
            restarts = RestartBudget.spend(restarts, zombie, Instant.ofEpochSecond(second));
            if (restarts.uid().equals(zombie.uid())) seconds.add(second);
        }
        assertThat(seconds).containsExactly(0, 10, 30, 70, 150);
    }

    @Test
    void countsAPodOnceHoweverLongItsEvictionTakes() {
        Pod zombie = new Pod(Manifests.yaml("metadata: {uid: same}"));
        assertThat(RestartBudget.spend(
                                RestartBudget.spend(null, zombie, Instant.EPOCH), zombie, Instant.ofEpochSecond(999))
                        .count())
                .isEqualTo(1);
    }
}
