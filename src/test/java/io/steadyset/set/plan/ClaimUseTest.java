package io.steadyset.set.plan;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.ExpansionStatus.State;
import io.steadyset.api.PodBaseline;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Claim;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.expansion.Expansion;
import io.steadyset.step.Progress;
import io.steadyset.testing.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pod db-1 is missing while its claim grows. The resize deadline is 60 s. */
class ClaimUseTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
            # recorded,              replicas, seconds, planned,          db-0 ready, waited for
            FileSystemResizePending, 2,        59,      -,                True,       true
            FileSystemResizePending, 2,        59,      -,                False,      true
            FileSystemResizePending, 2,        60,      -,                True,       false
            FileSystemResizePending, 2,        60,      Template,         True,       false
            FileSystemResizePending, 2,        600,     Remount,          False,      true
            FileSystemResizePending, 2,        600,     Template Remount, True,       true
            FileSystemResizePending, 1,        0,       Remount,          True,       false
            Resizing,                2,        0,       -,                True,       false
            Done,                    2,        0,       Remount,          True,       false
            Resizing,                2,        0,       VolumeSize,       True,       true
            Resizing,                2,        60,      VolumeSize,       True,       false
            """)
    void waitsOnlyForAPodThatLeftItsFileSystemPending(
            State recorded, int replicas, int seconds, String planned, String ready, boolean waitedFor) {
        ObjectNode manifest =
                steadySet("db", size("2Gi"), replicas(replicas), with("/podManagementPolicy", "OrderedReady"));
        with("/metadata/uid", "u").accept(manifest);
        Pod first = new Pod(yaml("""
                metadata: {name: db-0, creationTimestamp: "1970-01-01T00:00:00Z", labels: {app: db}}
                status: {phase: Running, conditions: [{type: Ready, status: "%s"}]}
                """.formatted(ready)));
        Claim claim = new Claim(yaml("""
                metadata: {name: data-db-1, labels: {app: db}}
                spec: {resources: {requests: {storage: 2Gi}}}
                status: {phase: Bound, capacity: {storage: 1Gi}, conditions: [{type: FileSystemResizePending, status: "True"}]}
                """));
        SteadySetStatus status = new SteadySetStatus();
        status.expansion = new ExpansionStatus(
                recorded == State.Done ? ExpansionStatus.Phase.Done : ExpansionStatus.Phase.Resizing,
                Instant.EPOCH.toString(),
                Instant.EPOCH.toString(),
                List.of(new ExpansionStatus.ClaimStatus("data-db-1", "2Gi", "1Gi", recorded, null, null)));
        List<Change> changes = Stream.of(planned.split(" "))
                .filter(cause -> !cause.equals("-"))
                .map(cause -> Change.of("template", Change.Method.Replace, Cause.valueOf(cause))
                        .restarting(List.of("db-1")))
                .toList();
        // The pod ran when this growth began.
        if (planned.equals("VolumeSize"))
            status.baseline =
                    new PodBaseline(List.of(new PodBaseline.Entry("db-1", "p", 0, null)), null, List.of(), "");
        status.plan = PlanRecord.status("p1", 1, "", changes);

        Plan plan = Planner.plan(
                Snapshot.of(
                        "db",
                        new LiveSet(asStatefulSet(manifest)),
                        List.of(first),
                        List.of(),
                        List.of(claim),
                        List.of()),
                Manifests.wanted(manifest, new SetSpec(manifest.path("spec")), status),
                new Circumstances(Instant.EPOCH.plusSeconds(seconds), Duration.ofSeconds(60), Map.of(), List.of()),
                true);

        assertThat(plan.claims()).hasSize(1);
        assertThat(Expansion.progress(plan.claims()))
                .isEqualTo(
                        waitedFor
                                ? Progress.waiting(Activity.Expanding, "waiting for a new pod to mount data-db-1")
                                : Progress.SETTLED);
    }
}
