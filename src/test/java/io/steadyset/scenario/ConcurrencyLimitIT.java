package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Kind;
import io.steadyset.testing.FakeQueue;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConcurrencyLimitIT extends Scenario {
    private static final Consumer<ObjectNode> RECREATE = with("/podManagementPolicy", "OrderedReady");

    @Test
    void recreatesEightSetsAtOnceAndGoesOnPastThoseThatAreHeldUp() {
        try (OperatorProcess operator = ownOperator()) {
            List<Workload> all = slowToDelete(9);
            var pods = all.stream().map(Workload::identities).toList();

            Instant start = Instant.now();
            all.forEach(each -> each.edit(RECREATE));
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

            all.forEach(ConcurrencyLimitIT::release);
            all.forEach(Workload::awaitReady);
            assertThat(all.stream().map(Workload::identities)).isEqualTo(pods);
        }
    }

    @Test
    void finishesTheDrainAndTheRecreateOfAnEarlierProcessAheadOfTheLine() {
        try (OperatorProcess operator =
                        ownOperator(CLUSTER.operatorKubeconfig(), Map.of("STEADYSET_LONGEST_TURN", "1h"));
                FakeQueue queue = new FakeQueue()) {
            List<Workload> all = slowToDelete(10);
            Workload recreated = all.get(9);
            List<Workload> line = all.subList(0, 9);
            createOwn(db, steadySet("db", queue.drain())).awaitReady();
            queue.stats.put(1, FakeQueue.Reply.length(7));
            db.edit(replicas(1)).await("draining", status -> status.drain != null);
            recreated
                    .edit(RECREATE)
                    .await("saved", status -> status.recreation != null && status.recreation.saved() != null);

            operator.close();
            queue.stats.clear();
            release(recreated);
            line.forEach(each -> each.edit(RECREATE));
            operator.start();
            recreated.await("recreated", status -> status.recreation == null);
            Wait.until("the drained pod is gone", () -> db.pods().size() == 1);
            assertThat(line)
                    .as("some are still in line")
                    .anyMatch(each -> !each.set().terminating());
        }
    }

    /** Sets whose recreate keeps its turn for as long as it may. */
    private List<Workload> slowToDelete(int count) {
        List<Workload> all = IntStream.range(0, count)
                .mapToObj(index -> db.sibling("db" + index))
                .map(each -> createOwn(each, steadySet(each.name(), replicas(1))))
                .toList();
        all.forEach(Workload::awaitReady);
        all.forEach(each -> each.modify(Kind.STATEFUL_SET, each.name(), Manifests.awaitedFinalizer()));
        return all;
    }

    private static void release(Workload workload) {
        workload.await("saved", status -> status.recreation.saved() != null);
        workload.modify(Kind.STATEFUL_SET, workload.name(), with("/metadata/finalizers", "null"));
    }
}
