package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.FakeQueue;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Scrape;
import io.steadyset.testing.Wait;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs every operation once to count its writes and to learn its outcome, and then once more for
 * each write, with a fault at that one. It has a control plane of its own, since it restarts the API server.
 */
@Order(0)
@Execution(ExecutionMode.SAME_THREAD)
class FaultIT {
    /** Each fault is tried at one write in this many, a kill at four; a kill and a lost answer at every write of one operation. */
    private static final int STRIDE = Integer.getInteger("faults.stride", 24);

    private static final int AT_ONCE = Integer.getInteger("faults.threads", 8);
    /** A control plane slows down with what earlier trials have left on it. */
    private static final int TRIALS_PER_PLANE = 450;

    private static final Map<Operation, Expected> EXPECTED = new ConcurrentHashMap<>();
    private static FakeQueue queue;
    private static List<Operation> operations;
    private static ControlPlane plane;
    private static ApiProxy proxy;
    private static OperatorProcess operator;
    private static int trialsOnPlane;

    private record Expected(
            List<ApiProxy.Request> writes, Map<String, String> outcome, List<Long> counters, long events) {}

    @BeforeAll
    static void runEachOperationWithNoFault() {
        queue = new FakeQueue();
        operations = Operation.all(queue).stream()
                .filter(operation -> operation.name().matches(System.getProperty("faults.operations", ".*")))
                .toList();
        startPlane();
        List<Trial> trials = operations.stream()
                .map(operation -> new Trial(operation, Fault.KILL, 0))
                .toList();
        Parallel.forEach(trials, AT_ONCE, trial -> {
            trial.start(plane, proxy);
            trial.awaitDone();
        });
        // The garbage collector and the counters follow the status by a moment.
        Wait.throughout(Duration.ofSeconds(3), () -> {});
        Scrape scrape = operator.scrape();

        trials.forEach(trial -> EXPECTED.put(
                trial.operation,
                new Expected(List.copyOf(trial.writes), trial.outcome(), trial.counters(scrape), trial.events())));
    }

    private static void startPlane() {
        plane = new ControlPlane();
        proxy = new ApiProxy(plane.cluster);
        operator = new OperatorProcess(
                        proxy.kubeconfig,
                        Map.of(
                                "STEADYSET_QUIET_PERIOD",
                                "1s",
                                "STEADYSET_RESIZE_DEADLINE",
                                Operation.RESIZE_DEADLINE.toMinutes() + "m"))
                .awaitHealthy();
        trialsOnPlane = 0;
    }

    private static void stopPlane() {
        operator.close();
        proxy.close();
        plane.close();
    }

    @AfterAll
    static void stop() {
        stopPlane();
        queue.close();
    }

    /** The kills come last, since they leave the most behind. */
    static Stream<Fault> faults() {
        return Stream.of(Fault.values())
                .filter(fault -> fault.name().matches(System.getProperty("faults.only", ".*")))
                .sorted(Comparator.comparing(fault -> fault == Fault.KILL));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void reachesTheSameEndWhicheverWriteItStrikes(Fault fault) {
        List<Trial> every = operations.stream()
                .flatMap(operation -> IntStream.rangeClosed(1, (int) EXPECTED.get(operation).writes().stream()
                                .filter(fault::counts)
                                .count())
                        .mapToObj(nth -> new Trial(operation, fault, nth)))
                .toList();
        int stride = fault == Fault.KILL ? Math.max(1, STRIDE / 4) : STRIDE;
        List<Trial> trials = IntStream.range(0, every.size())
                .filter(index -> Math.floorMod(index + fault.name().hashCode(), stride) == 0
                        || (Set.of(Fault.KILL, Fault.LOST_ANSWER).contains(fault)
                                && every.get(index).operation.name().equals("grow-and-rename")))
                .mapToObj(every::get)
                .toList();
        if (trialsOnPlane + trials.size() > TRIALS_PER_PLANE) {
            stopPlane();
            startPlane();
        }
        trialsOnPlane += trials.size();

        Parallel.forEach(trials, AT_ONCE, trial -> trial.start(plane, proxy));
        if (fault == Fault.KILL) operator.close();
        if (fault == Fault.SERVER_RESTART) plane.restartServer(() -> trials.forEach(Trial::endFault));
        if (fault == Fault.EXPIRED_WATCH) assertThat(proxy.expireWatches()).isPositive();
        trials.forEach(Trial::endFault);
        if (fault == Fault.KILL) operator.start();

        Parallel.forEach(trials, AT_ONCE, trial -> {
            trial.awaitDone();
            Wait.eventually(() -> assertThat(
                            Outcome.differences(EXPECTED.get(trial.operation).outcome(), trial.outcome()))
                    .isEmpty());
        });
        // Counters start again at zero with the process.
        if (fault != Fault.KILL)
            Wait.eventually(() -> {
                Scrape scrape = operator.scrape();
                assertThat(trials)
                        .allSatisfy(trial -> assertThat(trial.counters(scrape))
                                .as("%s", trial)
                                .isEqualTo(EXPECTED.get(trial.operation).counters()));
                // An Event is sent once, so one that falls into an outage is lost.
                if (!fault.cutsOff())
                    assertThat(trials)
                            .allSatisfy(trial -> assertThat(trial.events())
                                    .as("%s", trial)
                                    .isEqualTo(EXPECTED.get(trial.operation).events()));
            });
        assertThat(operator.output()).doesNotContainPattern("ERROR \\S+/");
        long struck = trials.stream().filter(Trial::wasStruck).count();
        System.out.println(fault + ": " + struck + " of " + trials.size() + " runs were struck");
        // How often an operation reports progress depends on how long it waits, so a run may end before its nth write.
        assertThat(struck).isGreaterThan(trials.size() / 2);
    }
}
