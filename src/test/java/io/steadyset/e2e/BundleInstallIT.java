package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.*;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.testing.Workload;
import io.steadyset.tools.Bundle;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Installs from the bundle what OLM would for an OperatorGroup with one target namespace. OLM itself is not run. */
class BundleInstallIT extends Installed {

    @Test
    void worksWithOnlyTheBundlesDeploymentAndPermissions() throws IOException {
        requireNoInstallation();
        Workload operator = newWorkload();
        Workload db = newWorkload();
        operator.kubectl("label", "namespace", operator.namespace(), "pod-security.kubernetes.io/enforce=restricted");
        Map<String, String> files = new HashMap<>(new Bundle(kustomization()).files());
        JsonNode install = yaml(files.remove(Bundle.CSV)).at("/spec/install/spec");
        try {
            files.values().forEach(manifest -> operator.apply(yaml(manifest)));
            operator.kubectl(
                    "create",
                    "serviceaccount",
                    install.at("/permissions/0/serviceAccountName").asText());
            for (Workload where : List.of(operator, db)) grant(where, "Role", install.at("/permissions/0"), operator);
            grant(operator, "ClusterRole", install.at("/clusterPermissions/0"), operator);

            ObjectNode deployment = yaml("{apiVersion: apps/v1, kind: Deployment, metadata: {name: steadyset}}");
            deployment.set("spec", install.at("/deployments/0/spec"));
            deployment.withObject("/spec/template/metadata/annotations").put("olm.targetNamespaces", db.namespace());
            // As OpenShift assigns them.
            deployment
                    .withObject("/spec/template/spec/securityContext")
                    .put("runAsUser", 1_000_680_000)
                    .put("fsGroup", 1_000_680_000);
            operator.apply(deployment);
            operator.kubectl("rollout", "status", "deployment/steadyset", "--timeout=180s");

            db.create(busybox()).awaitReady();
            assertGrowsInPlace(db);
            db.deleteAndWait("Background");
        } finally {
            CLUSTER.kubectl(
                    "",
                    "delete",
                    "crd/" + CRD,
                    "clusterrole/" + operator.namespace(),
                    "clusterrolebinding/" + operator.namespace(),
                    "--timeout=60s");
            List.of(operator, db).forEach(workload -> removeNamespace(workload.namespace()));
        }
    }

    private static void grant(Workload where, String kind, JsonNode permission, Workload operator) {
        String name = operator.namespace();
        where.apply(
                yaml("{apiVersion: rbac.authorization.k8s.io/v1, kind: " + kind + ", metadata: {name: " + name + "}}")
                        .set("rules", permission.path("rules")));
        String lower = kind.toLowerCase(Locale.ROOT);
        where.kubectl(
                "create",
                lower + "binding",
                name,
                "--" + lower + "=" + name,
                "--serviceaccount=" + name + ":"
                        + permission.path("serviceAccountName").asText());
    }
}
