package io.steadyset.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.testing.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;

@org.junit.jupiter.api.Order(Integer.MAX_VALUE)
class UninstallIT extends KustomizeInstall {
    /** Uninstalls in the wrong order, and then as documented, with a workload running. */
    @Test
    void uninstallStopsNoPod() {
        db.create(busybox()).awaitReady();
        var pods = db.identities();
        List<Integer> crashes = OPERATOR.all(Kind.POD).stream()
                .map(pod -> new Pod(pod.json()).restartCount())
                .toList();
        CLUSTER.kubectl("", "delete", "-k", kustomization(), "--wait=false", "--ignore-not-found")
                .orThrow();
        CLUSTER.kubectl("", "wait", "--for=delete", "namespace/" + OPERATOR.namespace(), Wait.TIMEOUT)
                .orThrow();
        assertThat(db.identities()).isEqualTo(pods);
        // The operator went with its CRD. Brought back, it hands the set back.
        CLUSTER.kubectl("", "apply", "-k", kustomization()).orThrow();
        Wait.until("the set is handed back", () -> db.set().owners().isEmpty());
        CLUSTER.kubectl(
                        "",
                        "delete",
                        "crd",
                        CRD,
                        CHANGE_CRD,
                        MIGRATION_CRD,
                        AUTOSCALER_CRD,
                        POLICY_CRD,
                        "--ignore-not-found",
                        Wait.TIMEOUT)
                .orThrow();
        CLUSTER.kubectl("", "delete", "-k", kustomization(), "--ignore-not-found", Wait.TIMEOUT)
                .orThrow();
        assertThat(db.set().owners()).isEmpty();
        assertThat(db.identities()).isEqualTo(pods);
        assertThat(crashes).containsOnly(0);
    }
}
