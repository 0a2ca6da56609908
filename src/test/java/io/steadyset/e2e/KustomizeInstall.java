package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.*;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Kind;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Installs with kubectl, with two replicas, before the first class of tests. {@link UninstallIT} is the last. */
abstract class KustomizeInstall extends Installed {
    static final Workload OPERATOR = new Workload(CLUSTER, "steadyset-system", "steadyset");
    private static boolean installed;

    Workload db;

    @BeforeAll
    static void install() {
        if (installed) return;
        requireNoInstallation();
        installed = true;
        assertThat(CLUSTER.kubectl("", "apply", "-k", kustomization()).orThrow())
                .doesNotContain("Warning");
        OPERATOR.kubectl("scale", "deployment/steadyset", "--replicas=2");
        OPERATOR.kubectl("rollout", "status", "deployment/steadyset", Wait.TIMEOUT);
    }

    @BeforeEach
    void createNamespace() {
        db = newWorkload();
        db.awaitWebhook();
        // After a rollout of the operator, the Lease of its last leader has to run out.
        Wait.until(
                "a running pod holds the Lease",
                () -> OPERATOR.all(Kind.POD).stream()
                        .anyMatch(pod -> !pod.terminating() && pod.name().equals(leader())));
    }

    static String leader() {
        return OPERATOR.kubectl("get", "lease/steadyset", "-o=jsonpath={.spec.holderIdentity}");
    }

    @AfterEach
    void deleteNamespace() {
        removeNamespace(db.namespace());
    }
}
