package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Kind;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Workload;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The base of the end-to-end tests, which run on the cluster in STEADYSET_E2E_KUBECONFIG and on no
 * other, with the operator as a pod. Nothing is simulated.
 */
abstract class Installed {
    static final Cluster CLUSTER = new Cluster(
            Path.of(requireNonNull(
                    System.getenv("STEADYSET_E2E_KUBECONFIG"),
                    "Set STEADYSET_E2E_KUBECONFIG to the cluster to test on.")),
            Programs.scratch("e2e"));
    static final String CRD = "steadysets.steadyset.io";

    static final String CHANGE_CRD = "statefulsetchanges.steadyset.io";
    static final String MIGRATION_CRD = "volumemigrations.steadyset.io";
    static final String AUTOSCALER_CRD = "volumeautoscalers.steadyset.io";
    static final String POLICY_CRD = "statefulsetpolicies.steadyset.io";
    static final String BUSYBOX = System.getenv().getOrDefault("STEADYSET_E2E_BUSYBOX", "busybox:1.36");

    /** The tests end by uninstalling, which must not hit anyone's real SteadySets. */
    static void requireNoInstallation() {
        assertThat(CLUSTER.api.get(Kind.CRD, "", CRD))
                .as("SteadySet is already installed on this cluster")
                .isEmpty();
    }

    /** The base, or the overlay that names the image in your registry. */
    static String kustomization() {
        return System.getenv().getOrDefault("STEADYSET_E2E_KUSTOMIZATION", "src/main/kubernetes");
    }

    static Workload newWorkload() {
        return Workload.inNewNamespace(
                CLUSTER, "steadyset-e2e-" + UUID.randomUUID().toString().substring(0, 8), "db");
    }

    @SafeVarargs
    static ObjectNode busybox(Consumer<ObjectNode>... edits) {
        ObjectNode manifest = steadySet(
                "db",
                image(BUSYBOX),
                with("/template/spec/terminationGracePeriodSeconds", "1"),
                with("/template/spec/containers/0/command", "[sleep, '86400']"));
        for (Consumer<ObjectNode> edit : edits) edit.accept(manifest.withObject("/spec"));
        return manifest;
    }

    static String exec(Workload workload, String pod, String script) {
        return workload.kubectl("exec", pod, "-c", "app", "--", "sh", "-c", script)
                .strip();
    }

    /** What df in the pod says of /data. */
    static long mebibytes(Workload workload, String pod) {
        return Long.parseLong(exec(workload, pod, "df -Pm /data | awk 'NR == 2 {print $2}'"));
    }

    static void assertGrowsInPlace(Workload db) {
        var pods = db.identities();
        pods.keySet().forEach(pod -> {
            exec(db, pod, "hostname > /data/mark");
            assertThat(mebibytes(db, pod)).isLessThanOrEqualTo(1024);
        });
        db.edit(size("2Gi"), serviceName("peers")).awaitReady();
        pods.keySet().forEach(pod -> {
            assertThat(mebibytes(db, pod)).isGreaterThan(1800);
            assertThat(exec(db, pod, "cat /data/mark")).isEqualTo(pod);
        });
        db.awaitSetSettled();
        assertThat(db.identities()).hasSize(2).isEqualTo(pods);
    }

    static void removeNamespace(String namespace) {
        CLUSTER.kubectl("", "delete", "namespace", namespace, "--wait=false").orThrow();
    }
}
