package io.steadyset.set.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.HealthOptions;
import io.steadyset.api.HealthStatus;
import io.steadyset.model.Pod;
import io.steadyset.testing.Manifests;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
    private final HealthStatus memory = new HealthStatus();

    /** A pod that was created at 00:00, looked at some minutes later under the default timeout of ten. */
    private String reason(int minute, String phase, String condition, String container) {
        String json = "{metadata: {name: db-0, uid: u, creationTimestamp: T00}, status: {phase: " + phase
                + ", conditions: [" + condition + "], containerStatuses: [" + container + "]}}";
        Pod pod = new Pod(Manifests.yaml(json.replaceAll("T(\\d\\d)", "'1970-01-01T00:$1:00Z'")));
        return new Diagnosis(pod, HealthOptions.DEFAULT, memory, Instant.ofEpochSecond(60L * minute))
                .problem()
                .map(problem -> problem.reason().name())
                .orElse("fine");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            slow starter | 9 | Running | {type: Ready, lastTransitionTime: T00} | {started: true, state: {running: {startedAt: T00}}} | fine
            never ready | 11 | Running | {type: Ready, lastTransitionTime: T00} | {started: true, state: {running: {startedAt: T00}}} | ZombiePods
            slow pull | 11 | Running | {type: Ready, lastTransitionTime: T00} | {started: true, state: {running: {startedAt: T05}}} | fine
            just died | 35 | Running | {type: Ready, lastTransitionTime: T30} | {started: true, state: {running: {startedAt: T00}}} | fine
            died later | 41 | Running | {type: Ready, lastTransitionTime: T30} | {started: true, state: {running: {startedAt: T00}}} | ZombiePods
            startup probe | 50 | Running | {type: Ready, lastTransitionTime: T00} | {started: false, state: {running: {startedAt: T00}}} | fine
            backing off | 1 | Running | {type: Ready} | {restartCount: 1, state: {waiting: {reason: CrashLoopBackOff}}} | CrashLoop
            between crashes | 3 | Running | {type: Ready} | {restartCount: 3, state: {running: {startedAt: T03}}, lastState: {terminated: {startedAt: T01, finishedAt: T01}}} | CrashLoop
            one crash after a long run | 40 | Running | {type: Ready} | {restartCount: 3, state: {running: {startedAt: T40}}, lastState: {terminated: {startedAt: T01, finishedAt: T40}}} | fine
            no image | 0 | Pending | {type: Ready} | {state: {waiting: {reason: ErrImagePull}}} | ImageError
            no Secret | 0 | Pending | {type: Ready} | {state: {waiting: {reason: CreateContainerConfigError}}} | PodsNotStarting
            no mount | 11 | Pending | {type: Ready} | {state: {waiting: {reason: ContainerCreating}}} | PodsNotStarting
            no node | 1 | Pending | {type: PodScheduled, reason: Unschedulable, message: Insufficient cpu} | '' | Unschedulable
            provisioning | 5 | Pending | {type: PodScheduled, reason: Unschedulable, message: unbound claims} | '' | fine
            """)
    void tellsTheFailuresApart(
            String what, int minute, String phase, String condition, String container, String expected) {
        assertThat(reason(minute, phase, condition, container)).as(what).isEqualTo(expected);
    }

    @Test
    void givesTheWholeTimeoutAfterALongStartupProbe() {
        String unready = "{type: Ready, lastTransitionTime: T00}";
        assertThat(reason(20, "Running", unready, "{started: false, state: {running: {startedAt: T00}}}"))
                .isEqualTo("fine");
        assertThat(IntStream.of(21, 30, 32)
                        .mapToObj(minute -> reason(
                                minute, "Running", unready, "{started: true, state: {running: {startedAt: T00}}}")))
                .containsExactly("fine", "fine", "ZombiePods");
    }
}
