package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.*;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Installs with kubectl, with two replicas, before the tests of a class, and uninstalls after them. */
abstract class KustomizeInstall extends Installed {
    static final Workload OPERATOR = new Workload(CLUSTER, "steadyset-system", "steadyset");
    private static boolean installed;

    Workload db;

    @BeforeAll
    static void install() {
        requireNoInstallation();
        installed = true;
        assertThat(CLUSTER.kubectl("", "apply", "-k", kustomization()).orThrow())
                .doesNotContain("Warning");
        OPERATOR.kubectl("scale", "deployment/steadyset", "--replicas=2");
        OPERATOR.kubectl("rollout", "status", "deployment/steadyset", "--timeout=180s");
    }

    /** Uninstalls in the wrong order, and then as documented, with a workload running. */
    @AfterAll
    static void uninstallStopsNoPod() {
        if (!installed) return;
        installed = false;
        Workload db = newWorkload();
        db.create(busybox()).awaitReady();
        var pods = db.identities();
        List<Integer> crashes = OPERATOR.all(Kind.POD).stream()
                .map(pod -> new Pod(pod.json()).restartCount())
                .toList();
        CLUSTER.kubectl("", "delete", "-k", kustomization(), "--wait=false").orThrow();
        CLUSTER.kubectl("", "wait", "--for=delete", "namespace/" + OPERATOR.namespace(), "--timeout=180s")
                .orThrow();
        assertThat(db.identities()).isEqualTo(pods);
        // The operator went with its CRD. Brought back, it hands the set back.
        CLUSTER.kubectl("", "apply", "-k", kustomization()).orThrow();
        Wait.until("the set is handed back", () -> db.set().owners().isEmpty());
        CLUSTER.kubectl("", "delete", "crd", CRD, CHANGE_CRD, MIGRATION_CRD, "--ignore-not-found", "--timeout=180s")
                .orThrow();
        CLUSTER.kubectl("", "delete", "-k", kustomization(), "--ignore-not-found", "--timeout=180s")
                .orThrow();
        assertThat(db.set().owners()).isEmpty();
        assertThat(db.identities()).isEqualTo(pods);
        assertThat(crashes).containsOnly(0);
        removeNamespace(db.namespace());
    }

    @BeforeEach
    void createNamespace() {
        db = newWorkload();
        db.awaitWebhook();
    }

    @AfterEach
    void deleteNamespace() {
        removeNamespace(db.namespace());
    }
}
