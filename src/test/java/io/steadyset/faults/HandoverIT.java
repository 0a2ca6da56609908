package io.steadyset.faults;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.testing.FakeQueue;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Parallel;
import io.steadyset.testing.Released;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Builds a released commit, kills it at each write of each operation, and has this version finish from what it stored. The
 * end must be that of a run with this version alone.
 */
@EnabledIfSystemProperty(named = "released", matches = ".+")
class HandoverIT {
    @Test
    void finishesWhatAReleaseLeftAtAnyWrite() {
        List<String> released = Released.program();
        try (FakeQueue queue = new FakeQueue()) {
            List<Operation> operations = Rig.chosenOperations(queue, List.of());
            Map<Operation, Rig.Undisturbed> expected = undisturbed(OperatorProcess.program(), operations);
            Map<Operation, Rig.Undisturbed> earlier = undisturbed(released, operations);
            List<Trial> trials = operations.stream()
                    .flatMap(operation -> earlier.get(operation).trials(operation, Fault.KILL))
                    .toList();
            try (Rig rig = new Rig(released)) {
                Parallel.forEach(trials, Rig.AT_ONCE, trial -> trial.start(rig.plane, rig.proxy));
                rig.operator.close();
                trials.forEach(Trial::endFault);
                Map<Trial, Map<String, String>> wanted = trials.stream()
                        .collect(toMap(
                                trial -> trial,
                                trial -> withWhatStays(
                                        trial, expected.get(trial.operation).outcome())));
                rig.operator.replaceWith(OperatorProcess.program());
                long struck = trials.stream().filter(Trial::wasStruck).count();
                System.out.println("Handover: " + struck + " of " + trials.size() + " runs were struck");
                assertThat(struck).isGreaterThan(trials.size() / 2);
                Parallel.forEach(trials, Rig.AT_ONCE, trial -> {
                    deleteKeptClaims(trial);
                    trial.awaitDone();
                });
                Wait.eventually(() -> assertThat(trials)
                        .allSatisfy(trial -> assertThat(Outcome.differences(wanted.get(trial), trial.outcome()))
                                .as("%s", trial)
                                .isEmpty()));
                assertThat(rig.operator.output()).doesNotContainPattern("ERROR \\S+/");
            }
        }
    }

    /** A change keeps the labels that it was created with and, once it is finished, its conditions. */
    private static Map<String, String> withWhatStays(Trial trial, Map<String, String> expected) {
        Map<String, String> wanted = new TreeMap<>(expected);
        Map<String, String> left = trial.outcome();
        for (Stored change : trial.workload().all(Kind.CHANGE)) {
            String key = Kind.CHANGE.plural() + "/" + change.name();
            wanted.put(key + " labels", left.get(key + " labels"));
            if (change.condition("Complete").path("status").asText().equals("True"))
                wanted.put(key + " conditions", left.get(key + " conditions"));
        }
        return wanted;
    }

    /** A claim whose pod the release has stopped may have no evidence. It is kept with an Event, and is the user's to delete. */
    private static void deleteKeptClaims(Trial trial) {
        if (!Set.of("drain", "delete").contains(trial.operation.name())) return;
        Workload db = trial.workload();
        Wait.until("it is done", () -> {
            db.names(Kind.CLAIM).stream()
                    .filter(db.claimsSaidToStay()::contains)
                    .forEach(claim -> db.delete(Kind.CLAIM, claim, "Background"));
            return trial.operation.done().test(db);
        });
    }

    private static Map<Operation, Rig.Undisturbed> undisturbed(List<String> program, List<Operation> operations) {
        try (Rig rig = new Rig(program)) {
            return rig.run(operations);
        }
    }
}
