package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Kind;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.SimulatedKubelet;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Random histories of migrations among everything else, side by side. A seed fixes the steps, and the clock where they fall. */
@Order(1)
class MoveHistoryIT {
    private static final long FIRST_SEED = Long.getLong("moves.seed", 1);
    private static final int HISTORIES = Integer.getInteger("moves.count", 4);
    private static final int STEPS = Integer.getInteger("moves.steps", 10);
    private static final int AT_ONCE = Integer.getInteger("moves.threads", 16);

    @Test
    void noPodStopsInVainAndNoWriteIsLost() {
        Stream.of("rsync", "helm").forEach(Tools::require);
        Map<String, Integer> tally = new ConcurrentSkipListMap<>();
        try (ControlPlane plane = new ControlPlane()) {
            Map<String, String> settings = new HashMap<>(SimulatedKubelet.SETTINGS);
            settings.put("STEADYSET_QUIET_PERIOD", "1s");
            try (OperatorProcess operator =
                    LocalWebhook.start(plane.cluster, settings).operator()) {
                Runnable kill = () -> {
                    synchronized (operator) {
                        operator.close();
                        operator.start();
                        operator.awaitHealthy();
                    }
                };
                Parallel.forEach(
                        LongStream.range(FIRST_SEED, FIRST_SEED + HISTORIES)
                                .boxed()
                                .toList(),
                        AT_ONCE,
                        seed -> {
                            Workload db = Workload.inNewNamespace(plane.cluster, "moves-" + seed, "db");
                            Wait.eventually(() -> LocalWebhook.cover(db));
                            new MoveHistory(db, seed, kill, what -> tally.merge(what, 1, Integer::sum)).run(STEPS);
                            db.kubectl("delete", "namespace", db.namespace(), "--wait=false");
                        });
                Wait.eventually(() -> assertThat(plane.cluster.api.list(Kind.NAMESPACE, "", "").stream()
                                .map(found -> found.at("/metadata/name").asText()))
                        .noneMatch(name -> name.startsWith("moves-")));
                assertThat(Pattern.compile("ERROR moves-.*(\n\t.*){0,4}")
                                .matcher(operator.output())
                                .results()
                                .map(MatchResult::group))
                        .isEmpty();
            } finally {
                System.out.println("Histories with moves: " + tally);
            }
        }
    }
}
