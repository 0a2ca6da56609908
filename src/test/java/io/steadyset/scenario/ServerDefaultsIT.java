package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.Reason;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An API server that fills in {@code maxUnavailable}, as some releases do by default. */
class ServerDefaultsIT {
    @Test
    void containsABadRolloutWithNoWriteLoop() {
        try (ControlPlane plane = new ControlPlane(false, "MaxUnavailableStatefulSet");
                OperatorProcess operator =
                        new OperatorProcess(plane.cluster.operatorKubeconfig(), Map.of()).awaitHealthy()) {
            Workload db = Workload.inNewNamespace(plane.cluster, "defaults", "db");
            db.create(steadySet("db", replicas(3), with("/updateStrategy", "{type: RollingUpdate}")))
                    .awaitReady();
            db.edit(image("crashing")).awaitStalled(Reason.CrashLoop);
            Wait.eventually(() -> assertThat(db.set().spec().at("/updateStrategy/rollingUpdate"))
                    .isEqualTo(yaml("{partition: 2, maxUnavailable: 1}")));
            plane.audit.awaitRest(db);
            List<String> writes = plane.audit.writes(db);
            // A set with an unready pod is reconciled every 3 s.
            Wait.throughout(
                    Duration.ofSeconds(4),
                    () -> assertThat(plane.audit.writes(db)).isEqualTo(writes));
            db.edit(image("app:1")).awaitReady();
            assertThat(db.set().spec().path("updateStrategy")).isEqualTo(yaml("type: RollingUpdate"));
            assertThat(operator.output()).doesNotContain("ERROR");
        }
    }
}
