package io.steadyset.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** Someone else's mutating webhook, as policy engines have them: it puts a variable into each StatefulSet's template. */
public final class Injector {
    private static final String PATCH = """
            [{"op": "add", "path": "/spec/template/spec/containers/0/env", "value": [{"name": "INJECTED", "value": "1"}]}]""";

    private static final String SIDECAR = """
[{"op": "add", "path": "/spec/containers/-", "value": {"name": "proxy", "image": "proxy:1"}}]""";

    private Injector() {}

    /** @param operations those that it sees in the workload's namespace, such as {@code CREATE, UPDATE} */
    public static void install(Workload where, String operations) {
        Cluster cluster = where.cluster();
        LoopbackTls server = LoopbackTls.serve(
                cluster.folder.resolve(where.namespace() + ".p12"), exchange -> review(exchange, PATCH));
        cluster.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: %1$s}
                webhooks:
                  - name: injector.test.steadyset.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    rules: [{apiGroups: [apps], apiVersions: [v1], operations: [%2$s], resources: [statefulsets]}]
                    clientConfig: {url: "https://127.0.0.1:%3$d/", caBundle: %4$s}
                """.formatted(where.namespace(), operations, server.port(), base64(server.certificate())));
        ObjectNode probe = Manifests.asStatefulSet(Manifests.steadySet("probe"));
        probe.withObject("/metadata").put("namespace", where.namespace());
        Wait.until(
                "the injector is in place",
                () -> Json.text(cluster.api.dryRun().create(Kind.STATEFUL_SET, probe))
                        .contains("INJECTED"));
    }

    /** A service mesh's: it adds a container to each pod of the namespace that has not opted out as Istio's do. */
    public static void installSidecar(Workload where) {
        Cluster cluster = where.cluster();
        LoopbackTls server = LoopbackTls.serve(
                cluster.folder.resolve(where.namespace() + ".p12"), exchange -> review(exchange, SIDECAR));
        cluster.apply("""
            apiVersion: admissionregistration.k8s.io/v1
            kind: MutatingWebhookConfiguration
            metadata: {name: %1$s}
            webhooks:
              - name: sidecar.test.steadyset.io
                admissionReviewVersions: [v1]
                sideEffects: None
                namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
                clientConfig: {url: "https://127.0.0.1:%2$d/", caBundle: %3$s}
            """.formatted(where.namespace(), server.port(), base64(server.certificate())));
        Wait.until(
                "the injector is in place",
                () -> where.kubectl("run", "probe", "--image=a", "--dry-run=server", "-o", "json")
                        .contains("proxy:1"));
    }

    private static void review(HttpExchange exchange, String patch) throws IOException {
        ObjectNode review =
                (ObjectNode) Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
        JsonNode request = review.remove("request");
        review.putObject("response")
                .put("uid", request.path("uid").asText())
                .put("allowed", true)
                .put("patchType", "JSONPatch")
                .put("patch", base64(patch));
        LoopbackTls.reply(exchange, 200, Json.text(review));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
