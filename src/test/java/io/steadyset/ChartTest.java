package io.steadyset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChartTest {
    private static Programs.Result template(String release, String namespace, String values) {
        return Programs.run(
                values,
                Tools.require("helm"),
                "template",
                release,
                "src/main/helm/steadyset",
                "-n",
                namespace,
                "--kube-version=1.34.0",
                "-f",
                "-");
    }

    private static Map<String, ObjectNode> byName(String text) {
        return Manifests.documents(text).stream()
                .collect(Collectors.toMap(
                        object -> object.path("kind").asText() + " "
                                + object.at("/metadata/namespace").asText() + "/"
                                + object.at("/metadata/name").asText(),
                        object -> object));
    }

    @Test
    void withItsDefaultsItIsTheKustomizeBase() throws IOException {
        Path files = Path.of("src/main/helm/steadyset/files");
        Map<String, ObjectNode> base = byName(Files.readString(files.resolve("base.yaml")) + "---\n"
                + Files.readString(files.resolve("monitoring.yaml")));
        Map<String, ObjectNode> chart = byName(template("steadyset", "steadyset-system", "monitoring: {enabled: true}")
                .orThrow());
        base.remove("Namespace /steadyset-system");
        assertThat(chart.remove("Job steadyset-system/steadyset-prepare-removal")
                        .at("/metadata/annotations/helm.sh~1hook")
                        .asText())
                .isEqualTo("pre-delete");
        chart.values().stream()
                .filter(object -> object.path("kind").asText().equals("CustomResourceDefinition"))
                .forEach(crd -> assertThat(crd.withObject("/metadata")
                                .remove("annotations")
                                .path("helm.sh/resource-policy")
                                .asText())
                        .isEqualTo("keep"));
        List<JsonNode> variables = Stream.of(base, chart)
                .map(objects -> objects.get("Deployment steadyset-system/steadyset")
                        .withObject("/spec/template/spec/containers/0")
                        .remove("env"))
                .toList();
        assertThat(variables.get(1)).containsAll(variables.get(0));
        assertThat(chart).isEqualTo(base);
    }

    @Test
    void takesAnyNameAndNamespaceAndEachSwitch() {
        String text = template("ops", "platform", """
                {replicas: 2, watchNamespaces: [a, b], crds: false, roles: {usage: false, recreate: false}, nodeSelector: {pool: ops},
                 resources: {limits: {cpu: null, memory: 1Gi}}, webhook: {port: 10250, certManager: {enabled: true}}, env: {STEADYSET_QUIET_PERIOD: 1m},
                 monitoring: {enabled: true, labels: {release: stack}, runbookUrl: "https://wiki.example/a"}}""").orThrow();
        Map<String, ObjectNode> chart = byName(text);
        assertThat(text)
                .doesNotContain(
                        "steadyset-system", "nodes/stats", "configmaps", "secrets", "kind: CustomResourceDefinition")
                .contains("https://wiki.example/a#steadysetstalled");
        assertThat(chart.keySet())
                .allMatch(name -> name.contains("/ops-steadyset"))
                .contains(
                        "RoleBinding a/ops-steadyset",
                        "RoleBinding b/ops-steadyset-migration",
                        "ClusterRoleBinding /ops-steadyset-volumes",
                        "PodDisruptionBudget platform/ops-steadyset",
                        "Certificate platform/ops-steadyset")
                .doesNotContain("ClusterRoleBinding /ops-steadyset", "ClusterRoleBinding /ops-steadyset-migration");
        assertThat(chart.get("ClusterRole /ops-steadyset-volumes").path("rules"))
                .containsExactlyElementsOf(chart.get("ClusterRole /ops-steadyset-migration")
                        .path("rules")
                        .valueStream()
                        .filter(rule -> rule.at("/resources/0").asText().matches("persistentvolumes|nodes"))
                        .toList());
        assertThat(Json.strings(
                        chart.get("Service platform/ops-steadyset-webhook").at("/spec/selector")))
                .isEqualTo(Map.of("app.kubernetes.io/name", "ops-steadyset"));
        Map<String, ObjectNode> renamed = byName(template("1.db", "a", "{}").orThrow());
        assertThat(renamed).containsKey("Service a/r1-db-steadyset-webhook");
        assertThat(renamed.get("ClusterRoleBinding /r1-db-steadyset-stats")
                        .at("/subjects/0/name")
                        .asText())
                .isEqualTo("r1-db-steadyset-stats");
        assertThat(chart.get("Certificate platform/ops-steadyset")
                        .at("/spec/commonName")
                        .asText())
                .isNotEmpty();
        JsonNode pod = chart.get("Deployment platform/ops-steadyset").at("/spec/template/spec");
        assertThat(Json.strings(pod.path("nodeSelector"))).containsOnlyKeys("pool", "kubernetes.io/os");
        assertThat(Json.strings(pod.at("/containers/0/resources/limits"))).isEqualTo(Map.of("memory", "1Gi"));
        assertThat(pod.at("/containers/0/env").findValuesAsText("value"))
                .contains("10250", "a,b", "1m", "ops-steadyset");
        assertThat(chart.get("PrometheusRule platform/ops-steadyset")
                        .at("/metadata/labels/release")
                        .asText())
                .isEqualTo("stack");
        assertThat(chart.get("MutatingWebhookConfiguration /ops-steadyset-webhook")
                        .path("webhooks"))
                .allSatisfy(
                        webhook -> assertThat(Json.texts(webhook.at("/namespaceSelector/matchExpressions/0/values")))
                                .containsExactly("a", "b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"replica: 2", "roles: {usage: 'no'}", "webhook: {port: 443}", "watchNamespaces: ['a,b']"})
    void refusesValuesThatMakeNoSense(String values) {
        assertThat(template("a", "b", values).output()).contains("schema");
    }
}
