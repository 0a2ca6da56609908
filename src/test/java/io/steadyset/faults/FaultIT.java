package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.steadyset.testing.FakeDatabase;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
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
    /** Each fault is tried at one write in this many; a kill and a lost answer at every write of one operation. */
    private static final int STRIDE = Integer.getInteger("faults.stride", 24);

    private static final int KILL_STRIDE = Integer.getInteger("kills.stride", Math.max(1, STRIDE / 4));

    /** A control plane slows down with what earlier trials have left on it. */
    private static final int TRIALS_PER_PLANE = 450;

    private static Map<Operation, Rig.Undisturbed> expected;
    private static FakeQueue queue;
    private static FakeDatabase database;
    private static List<Operation> operations;
    private static Rig rig;
    private static int trialsOnPlane;

    @BeforeAll
    static void runEachOperationWithNoFault() {
        queue = new FakeQueue();
        database = new FakeDatabase();
        operations = Rig.chosenOperations(queue, Operation.withHooks(database));
        rig = new Rig(OperatorProcess.program());
        expected = rig.run(operations);
    }

    private static void makeRoomFor(int trials) {
        if (trialsOnPlane + trials > TRIALS_PER_PLANE) {
            rig.close();
            rig = new Rig(OperatorProcess.program());
            trialsOnPlane = 0;
        }
        trialsOnPlane += trials;
    }

    @AfterAll
    static void stop() {
        database.close();
        rig.close();
        queue.close();
    }

    @Test
    void writesInThePinnedOrder() {
        assertThat(operations)
                .allSatisfy(operation -> WriteOrder.assertPinned(
                        operation, expected.get(operation).writes()));
    }

    /** The kills come last, since they leave the most behind. */
    static Stream<Fault> faults() {
        assertThat(Fault.values()).anyMatch(fault -> fault.name().matches(System.getProperty("faults.only", ".*")));
        return Stream.of(Fault.values())
                .filter(fault ->
                        fault != Fault.REFUSED && fault.name().matches(System.getProperty("faults.only", ".*")))
                .sorted(Comparator.comparing(fault -> fault == Fault.KILL));
    }

    @Test
    void staysSafeAndSaysWhyWhileAWriteIsRefusedForGood() {
        assumeTrue(Fault.REFUSED.name().matches(System.getProperty("faults.only", ".*")));
        List<Trial> trials = sample(Fault.REFUSED);
        Parallel.forEach(trials, Rig.AT_ONCE, trial -> trial.start(rig.plane, rig.proxy));
        List<Refusals> refusals =
                trials.stream().filter(Trial::wasStruck).map(Refusals::new).toList();
        assertThat(refusals).hasSizeGreaterThan(trials.size() / 2);
        Parallel.forEach(refusals, Rig.AT_ONCE, Refusals::awaitReported);
        Wait.throughout(Duration.ofSeconds(10), () -> {});
        refusals.forEach(Refusals::startWatching);
        Wait.throughout(Duration.ofSeconds(10), () -> {});
        Parallel.forEach(refusals, Rig.AT_ONCE, Refusals::assertSteady);
        trials.forEach(Trial::endFault);
        assertSameEnd(refusals.stream()
                .filter(refusal -> !refusal.leadsToARestart())
                .map(refusal -> refusal.trial)
                .toList());
        System.out.println(Fault.REFUSED + ": " + refusals.size() + " of " + trials.size() + " runs were struck");
    }

    private static List<Trial> sample(Fault fault) {
        List<Trial> every = operations.stream()
                .flatMap(operation -> expected.get(operation).trials(operation, fault))
                .toList();
        int stride = fault == Fault.KILL ? KILL_STRIDE : STRIDE;
        List<Trial> trials = IntStream.range(0, every.size())
                .filter(index -> Math.floorMod(index + fault.name().hashCode(), stride) == 0
                        || (Set.of(Fault.KILL, Fault.LOST_ANSWER).contains(fault)
                                && every.get(index).operation.name().equals("grow-and-rename")))
                .mapToObj(every::get)
                .toList();
        makeRoomFor(trials.size());
        return trials;
    }

    private static void assertSameEnd(List<Trial> trials) {
        Parallel.forEach(trials, Rig.AT_ONCE, trial -> {
            trial.awaitDone();
            Wait.eventually(() -> assertThat(
                            Outcome.differences(expected.get(trial.operation).outcome(), trial.outcome()))
                    .isEmpty());
        });
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("faults")
    void reachesTheSameEndWhicheverWriteItStrikes(Fault fault) {
        List<Trial> trials = sample(fault);

        Parallel.forEach(trials, Rig.AT_ONCE, trial -> trial.start(rig.plane, rig.proxy));
        if (fault == Fault.KILL) rig.operator.close();
        if (fault == Fault.SERVER_RESTART) rig.plane.restartServer(() -> trials.forEach(Trial::endFault));
        if (fault == Fault.EXPIRED_WATCH) assertThat(rig.proxy.expireWatches()).isPositive();
        trials.forEach(Trial::endFault);
        if (fault == Fault.KILL) rig.operator.start();

        assertSameEnd(trials);
        // Counters start again at zero with the process.
        if (fault != Fault.KILL)
            Wait.eventually(() -> {
                Scrape scrape = rig.operator.scrape();
                assertThat(trials)
                        .allSatisfy(trial -> assertThat(trial.counters(scrape))
                                .as("%s", trial)
                                .isEqualTo(expected.get(trial.operation).counters()));
                // An Event is sent once, so one that falls into an outage is lost.
                if (!fault.cutsOff())
                    assertThat(trials)
                            .allSatisfy(trial -> assertThat(trial.events())
                                    .as("%s", trial)
                                    .isEqualTo(expected.get(trial.operation).events()));
            });
        assertThat(rig.operator.output()).doesNotContainPattern("ERROR \\S+/");
        long struck = trials.stream().filter(Trial::wasStruck).count();
        System.out.println(fault + ": " + struck + " of " + trials.size() + " runs were struck");
        // How often an operation reports progress depends on how long it waits, so a run may end before its nth write.
        assertThat(struck).isGreaterThan(trials.size() / 2);
    }
}
