package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.cluster.Kind;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnsIT extends Scenario {

    @Test
    void takesEightSetsAwayAtOnceAndGoesOnPastThoseThatAreHeldUp() {
        Map<String, String> settings = Map.of("STEADYSET_SELECTOR", OWN_OPERATOR + "=turns");
        try (OperatorProcess operator = new OperatorProcess(CLUSTER.operatorKubeconfig(), settings).awaitHealthy()) {
            List<Workload> all = IntStream.range(0, 9)
                    .mapToObj(index -> db.sibling("db" + index))
                    .toList();
            for (Workload each : all) {
                ObjectNode manifest = steadySet(each.name(), replicas(1));
                manifest.withObject("/metadata/labels").put(OWN_OPERATOR, "turns");
                each.create(manifest);
            }
            all.forEach(Workload::awaitReady);
            var pods = all.stream().map(Workload::identities).toList();
            all.forEach(each ->
                    each.modify(Kind.STATEFUL_SET, each.name(), with("/metadata/finalizers", "[example.com/backup]")));

            Instant start = Instant.now();
            all.forEach(each -> each.edit(with("/podManagementPolicy", "OrderedReady")));
            Wait.until(
                    "all are held up",
                    () -> all.stream().allMatch(each -> each.set().terminating()));
            assertThat(all)
                    .as("one has waited until a turn lapsed")
                    .anyMatch(each -> Instant.parse(each.set()
                                    .metadata()
                                    .path("deletionTimestamp")
                                    .asText())
                            .isAfter(start.plusSeconds(7)));

            for (Workload each : all) {
                each.await("saved", status -> status.recreation.saved() != null);
                each.modify(Kind.STATEFUL_SET, each.name(), with("/metadata/finalizers", "null"));
            }
            all.forEach(Workload::awaitReady);
            assertThat(all.stream().map(Workload::identities)).isEqualTo(pods);
        }
    }
}
