package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.KeyPairs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.tools.Bundle;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Installs from the bundle what OLM would for an OperatorGroup with one target namespace. OLM itself is not run. */
@org.junit.jupiter.api.Order(1)
class BundleInstallIT extends Installed {

    @Test
    void worksWithOnlyTheBundlesDeploymentAndPermissions() throws IOException {
        requireNoInstallation();
        Workload operator = newWorkload();
        Workload db = newWorkload();
        operator.kubectl("label", "namespace", operator.namespace(), "pod-security.kubernetes.io/enforce=restricted");
        Map<String, String> files = new HashMap<>(new Bundle(kustomization()).files());
        JsonNode csv = yaml(files.remove(Bundle.CSV));
        JsonNode install = csv.at("/spec/install/spec");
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
            provideWebhooks(csv.at("/spec/webhookdefinitions"), deployment, operator);
            operator.apply(deployment);
            operator.kubectl("rollout", "status", "deployment/steadyset", Wait.TIMEOUT);

            db.awaitWebhook();
            db.create(busybox()).awaitReady();
            assertGrowsInPlace(db);
            operator.kubectl(
                    "create",
                    "serviceaccount",
                    install.at("/clusterPermissions/1/serviceAccountName").asText());
            operator.kubectl(
                    "create",
                    "clusterrole",
                    operator.namespace() + "-stats",
                    "--verb="
                            + install.at("/clusterPermissions/1/rules/0/verbs/0")
                                    .asText(),
                    "--resource="
                            + install.at("/clusterPermissions/1/rules/0/resources/0")
                                    .asText());
            operator.kubectl(
                    "create",
                    "clusterrolebinding",
                    operator.namespace() + "-stats",
                    "--clusterrole=" + operator.namespace() + "-stats",
                    "--serviceaccount=" + operator.namespace() + ":"
                            + install.at("/clusterPermissions/1/serviceAccountName")
                                    .asText());
            db.autoscale("maxSize: 10Gi").awaitAutoscaler("Settled", "No claim has to grow");
            operator.kubectl("delete", "clusterrole,clusterrolebinding", operator.namespace() + "-stats");
            db.deleteAndWait("Background");

            Workload plain = db.sibling("plain");
            Function<String, ObjectNode> manifest =
                    service -> asStatefulSet(steadySet("plain", replicas(0), serviceName(service)));
            plain.apply(manifest.apply("a"));
            assertThat(plain.tryKubectl(Json.text(manifest.apply("b")), "apply", "-f", "-")
                            .output())
                    .contains("Forbidden")
                    .doesNotContain("SteadySet");
            db.kubectl("label", "namespace", db.namespace(), Keys.ENABLED + "=true");
            plain.apply(manifest.apply("b"));
            plain.awaitCarriedOut();
            assertThat(plain.set().setSpec().serviceName()).isEqualTo("b");
        } finally {
            CLUSTER.kubectl(
                    "",
                    "delete",
                    "mutatingwebhookconfiguration/" + operator.namespace(),
                    "crd/" + CRD,
                    "crd/" + CHANGE_CRD,
                    "crd/" + MIGRATION_CRD,
                    "crd/" + AUTOSCALER_CRD,
                    "crd/" + POLICY_CRD,
                    "clusterrole/" + operator.namespace(),
                    "clusterrole/steadyset-view",
                    "clusterrole/steadyset-edit",
                    "clusterrolebinding/" + operator.namespace(),
                    Wait.TIMEOUT);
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

    /** A Service, a certificate mounted where OLM puts it, and the configuration. */
    private static void provideWebhooks(JsonNode definitions, ObjectNode deployment, Workload operator) {
        KeyPairs.Pair pair =
                KeyPairs.create("webhook." + operator.namespace() + ".svc", Instant.now(), Duration.ofDays(1));
        operator.kubectl(
                "create",
                "secret",
                "generic",
                "webhook",
                "--from-literal=tls.crt=" + pair.certificate(),
                "--from-literal=tls.key=" + pair.key());
        with("/spec/template/spec/volumes", "[{name: certificate, secret: {secretName: webhook}}]")
                .andThen(with(
                        "/spec/template/spec/containers/0/volumeMounts",
                        "[{name: certificate, mountPath: /tmp/k8s-webhook-server/serving-certs}]"))
                .accept(deployment);
        operator.apply(yaml(
                "{apiVersion: v1, kind: Service, metadata: {name: webhook}, spec: {selector: %s, ports: [{port: %s, targetPort: %s}]}}"
                        .formatted(
                                deployment.at("/spec/selector/matchLabels"),
                                definitions.at("/0/containerPort"),
                                definitions.at("/0/targetPort"))));
        ObjectNode configuration = yaml(
                "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: "
                        + operator.namespace() + "}}");
        for (JsonNode definition : definitions) {
            ObjectNode webhook = Json.copy(definition)
                    .retain(
                            "admissionReviewVersions",
                            "sideEffects",
                            "failurePolicy",
                            "timeoutSeconds",
                            "objectSelector",
                            "rules")
                    .put("name", definition.path("generateName").asText());
            webhook.putObject("clientConfig")
                    .put("caBundle", pair.certificate().getBytes(StandardCharsets.UTF_8))
                    .putObject("service")
                    .put("name", "webhook")
                    .put("namespace", operator.namespace())
                    .put("path", definition.path("webhookPath").asText());
            configuration.withArrayProperty("webhooks").add(webhook);
        }
        operator.apply(configuration);
    }
}
