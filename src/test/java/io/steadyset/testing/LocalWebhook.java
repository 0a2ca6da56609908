package io.steadyset.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Kind;
import java.util.HashMap;
import java.util.Map;

/** An operator that serves the shipped webhooks on loopback, for namespaces with the label {@code webhook}. */
public record LocalWebhook(OperatorProcess operator, int port) {

    public static LocalWebhook start(Cluster cluster, Map<String, String> settings) {
        int port = Programs.freePort();
        ObjectNode configuration =
                cluster.api.get(Kind.WEBHOOK, "", "steadyset-webhook").orElseThrow();
        for (JsonNode webhook : configuration.path("webhooks")) {
            Manifests.with("/clientConfig", "{url: 'https://127.0.0.1:" + port + "/admit'}")
                    .andThen(Manifests.with("/namespaceSelector", "{matchLabels: {webhook: 'yes'}}"))
                    .andThen(Manifests.with("/timeoutSeconds", "30"))
                    .accept((ObjectNode) webhook);
        }
        cluster.api.replace(Kind.WEBHOOK, configuration);
        Map<String, String> environment = new HashMap<>(settings);
        environment.put("STEADYSET_WEBHOOK_PORT", "" + port);
        return new LocalWebhook(new OperatorProcess(cluster.operatorKubeconfig(), environment).awaitHealthy(), port);
    }

    /** Returns once the webhook answers for the workload's namespace. */
    public static void cover(Workload workload) {
        workload.cluster()
                .api
                .send(
                        "PATCH",
                        "api/v1/namespaces/" + workload.namespace(),
                        Api.MERGE_PATCH,
                        Manifests.yaml("metadata: {labels: {webhook: 'yes'}}"));
        workload.awaitWebhook();
    }
}
