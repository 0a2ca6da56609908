package io.steadyset.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Write;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.MovedVolumes;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A burst of deletions meets an API server just as it starts, and has yet to read the policies' parameters. */
class HoldAtStartIT {
    private static final int RESTARTS = Integer.getInteger("hold.restarts", 2);
    private static final int BALLAST = 300;

    @Test
    void noDeletionSlipsThrough() {
        try (ControlPlane plane = new ControlPlane();
                OperatorProcess operator =
                        new OperatorProcess(plane.cluster.operatorKubeconfig(), Map.of()).awaitHealthy()) {
            Workload set = Workload.inNewNamespace(plane.cluster, "held", "db");
            set.create(Manifests.asStatefulSet(Manifests.steadySet("db"))).awaitSetSettled();
            set.underPolicy("");
            Workload steady = Workload.inNewNamespace(plane.cluster, "held-by-steadyset", "db");
            steady.create(Manifests.steadySet(
                            "db", Manifests.with("/restarts", "{lastPods: {matchLabels: {role: leader}}}")))
                    .awaitReady();
            Workload moved = Workload.inNewNamespace(plane.cluster, "held-by-migration", "db");
            SimulatedDisks.WATCHED.add(moved.namespace());
            moved.create(Manifests.asStatefulSet(Manifests.steadySet("db"))).awaitSetSettled();
            CompletableFuture<Void> goOn = MovedVolumes.keepAMemberDown(moved);
            List<Write> deletions = Stream.of(set, steady, moved)
                    .<Write>map(each -> new Write.Absent(Kind.POD, each.pods().get(1), "Foreground", false))
                    .toList();
            Wait.eventually(() -> assertThat(deletions)
                    .allSatisfy(deletion -> assertThatThrownBy(() -> plane.cluster.api.dryRun(deletion))
                            .hasMessageContaining("See kubectl steadyset status")));

            operator.close();
            // So that the server takes more than the second for which it lets one policy wait for its parameters.
            Workload ballast = Workload.inNewNamespace(plane.cluster, "ballast", "none");
            for (int index = 0; index < BALLAST; index++) {
                ObjectNode policy = ballast.policy("large-" + index, "");
                policy.withObject("/metadata/annotations").put("ballast", "x".repeat(200_000));
                plane.cluster.api.create(Kind.POLICY, policy);
            }

            AtomicInteger passed = new AtomicInteger();
            AtomicInteger denied = new AtomicInteger();
            ScheduledExecutorService callers = Executors.newScheduledThreadPool(12);
            for (int caller = 0; caller < 12; caller++) {
                // The policies take this dry run for the StatefulSet controller's deletion.
                Write deletion = deletions.get(caller % deletions.size());
                var unused = callers.scheduleWithFixedDelay(
                        () -> {
                            try {
                                plane.cluster.api.dryRun(deletion);
                                passed.incrementAndGet();
                            } catch (ApiError e) {
                                if (e.says("See kubectl steadyset status")) denied.incrementAndGet();
                            }
                        },
                        0,
                        100,
                        TimeUnit.MILLISECONDS);
            }
            try {
                for (int restart = 0; restart < RESTARTS; restart++) {
                    plane.restartServer(() -> denied.set(0));
                    Wait.until("the hold is in force", () -> denied.get() > 50);
                    assertThat(passed).as("deletions after restart %d", restart).hasValue(0);
                }
            } finally {
                callers.shutdownNow();
                goOn.complete(null);
            }

            // For each of these, the operator would read all the others.
            for (int index = 0; index < BALLAST; index++) ballast.delete(Kind.POLICY, "large-" + index, "Background");
            operator.start();
            moved.awaitMigrated("move");
            steady.deleteAndWait("Orphan");
            assertThat(Stream.of(steady, moved)
                            .flatMap(each -> each.pods().stream())
                            .flatMap(pod -> pod.labels().keySet().stream()))
                    .noneMatch(key -> key.contains("held-by"));
        }
    }
}
