package io.steadyset.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.model.KeyPairs;
import io.steadyset.model.Kind;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** An operator that serves the shipped webhooks on loopback, for namespaces with the label {@code webhook}. */
public record LocalWebhook(OperatorProcess operator, int port) {

    private static final Map<String, String> PUBLIC_PATHS =
            Map.of("guard.steadyset.io", "/guard", "helm-needs-the-operator.steadyset.io", "/helm");

    public static LocalWebhook start(Cluster cluster, Map<String, String> settings) {
        int port = Programs.freePort();
        cluster.api.replace(Kind.WEBHOOK, configuration(cluster, port, "yes"));
        return serving(cluster.operatorKubeconfig(), port, settings);
    }

    /** One more, with a configuration and a certificate of its own, for the namespaces that are covered under this name. */
    public static LocalWebhook named(Cluster cluster, String name, Map<String, String> settings) {
        return named(cluster, name, settings, cluster.operatorKubeconfig());
    }

    public static LocalWebhook named(Cluster cluster, String name, Map<String, String> settings, Path kubeconfig) {
        int port = Programs.freePort();
        KeyPairs.Pair pair = KeyPairs.create("127.0.0.1", Instant.now(), Duration.ofDays(1));
        Path folder = Programs.scratch("certificate");
        Programs.unchecked(() -> Files.writeString(folder.resolve("tls.crt"), pair.certificate()));
        Programs.unchecked(() -> Files.writeString(folder.resolve("tls.key"), pair.key()));
        ObjectNode configuration = configuration(cluster, port, name);
        configuration.putObject("metadata").put("name", name);
        configuration
                .path("webhooks")
                .forEach(webhook -> ((ObjectNode) webhook)
                        .withObject("/clientConfig")
                        .put("caBundle", pair.certificate().getBytes(StandardCharsets.UTF_8)));
        cluster.api.create(Kind.WEBHOOK, configuration);
        Map<String, String> environment = new HashMap<>(settings);
        environment.put("STEADYSET_WEBHOOK_CERTIFICATES", folder.toString());
        environment.put("STEADYSET_WEBHOOK_NAME", name);
        cluster.kubectl(
                        "",
                        "create",
                        "clusterrole",
                        "webhook-" + name,
                        "--verb=get,update",
                        "--resource=mutatingwebhookconfigurations",
                        "--resource-name=" + name)
                .orThrow();
        cluster.kubectl(
                        "",
                        "create",
                        "clusterrolebinding",
                        "webhook-" + name,
                        "--clusterrole=webhook-" + name,
                        "--serviceaccount=steadyset-system:steadyset")
                .orThrow();
        return serving(kubeconfig, port, environment);
    }

    private static ObjectNode configuration(Cluster cluster, int port, String name) {
        ObjectNode configuration =
                cluster.api.get(Kind.WEBHOOK, "", "steadyset-webhook").orElseThrow();
        for (JsonNode webhook : configuration.path("webhooks")) {
            Manifests.with(
                            "/clientConfig",
                            "{url: 'https://127.0.0.1:" + port
                                    + PUBLIC_PATHS.getOrDefault(
                                            webhook.path("name").asText(), "") + "'}")
                    .andThen(Manifests.with("/namespaceSelector/matchLabels/webhook", "'" + name + "'"))
                    .andThen(Manifests.with("/timeoutSeconds", "30"))
                    .accept((ObjectNode) webhook);
        }
        return configuration;
    }

    private static LocalWebhook serving(Path kubeconfig, int port, Map<String, String> settings) {
        Map<String, String> environment = new HashMap<>(settings);
        environment.put("STEADYSET_WEBHOOK_PORT", "" + port);
        return new LocalWebhook(new OperatorProcess(kubeconfig, environment).awaitHealthy(), port);
    }

    /** Returns once the webhook answers for the workload's namespace. */
    public static void cover(Workload workload) {
        cover(workload, "yes");
    }

    public static void cover(Workload workload, String name) {
        workload.cluster()
                .api
                .send(
                        "PATCH",
                        "api/v1/namespaces/" + workload.namespace(),
                        Api.MERGE_PATCH,
                        Manifests.yaml("metadata: {labels: {webhook: '" + name + "'}}"));
        workload.awaitWebhook();
    }
}
