package io.steadyset.faults;

import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.FakeQueue;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Scrape;
import io.steadyset.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A control plane of its own, and an operator that reaches it through a proxy. */
final class Rig implements AutoCloseable {
    static final int AT_ONCE = Integer.getInteger("faults.threads", 8);

    final ControlPlane plane = new ControlPlane();
    final ApiProxy proxy = new ApiProxy(plane.cluster);
    final OperatorProcess operator;

    Rig(List<String> program) {
        operator =
                new OperatorProcess(program, proxy.kubeconfig, Map.of("STEADYSET_QUIET_PERIOD", "1s")).awaitHealthy();
    }

    static List<Operation> chosenOperations(FakeQueue queue, List<Operation> further) {
        return Stream.concat(Operation.all(queue).stream(), further.stream())
                .filter(operation -> operation.name().matches(System.getProperty("faults.operations", ".*")))
                .toList();
    }

    /** Runs each operation to its end with no fault. */
    Map<Operation, Undisturbed> run(List<Operation> operations) {
        List<Trial> trials = operations.stream()
                .map(operation -> new Trial(operation, Fault.KILL, 0))
                .toList();
        Parallel.forEach(trials, AT_ONCE, trial -> {
            trial.start(plane, proxy);
            trial.awaitDone();
        });
        // The garbage collector, the Events, the counters and a change's record follow the status.
        AtomicReference<Map<Operation, Undisturbed>> last = new AtomicReference<>(results(trials));
        Wait.until("nothing follows any more", () -> {
            Wait.throughout(Duration.ofSeconds(10), () -> {});
            return last.getAndSet(results(trials)).equals(last.get());
        });
        return last.get();
    }

    private Map<Operation, Undisturbed> results(List<Trial> trials) {
        Scrape scrape = operator.scrape();
        return trials.stream()
                .collect(Collectors.toMap(
                        trial -> trial.operation,
                        trial -> new Undisturbed(
                                List.copyOf(trial.writes), trial.outcome(), trial.counters(scrape), trial.events())));
    }

    record Undisturbed(List<ApiProxy.Request> writes, Map<String, String> outcome, List<Long> counters, long events) {
        /** One for each write that the fault can strike. */
        Stream<Trial> trials(Operation operation, Fault fault) {
            return IntStream.rangeClosed(
                            1, (int) writes.stream().filter(fault::counts).count())
                    .mapToObj(nth -> new Trial(operation, fault, nth));
        }
    }

    @Override
    public void close() {
        operator.close();
        proxy.close();
        plane.close();
    }
}
