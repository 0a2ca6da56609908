package io.steadyset.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * An admission webhook on loopback that sees each write of the operator in chosen namespaces before
 * it is stored. A test can act at that very moment, or refuse the write.
 */
public final class WriteGate {
    /** @param kind the resource, with its subresource if any, such as {@code steadysets/status} */
    public record Write(String operation, String kind, JsonNode object) {
        public boolean createsTheSet() {
            return is("CREATE", "statefulsets");
        }

        public boolean is(String wantedOperation, String wantedKind) {
            return operation.equals(wantedOperation) && kind.equals(wantedKind);
        }
    }

    private final Cluster cluster;
    private final Map<String, Predicate<Write>> rules = new ConcurrentHashMap<>();
    private final Set<String> reached = ConcurrentHashMap.newKeySet();

    public WriteGate(Cluster cluster) {
        this.cluster = cluster;
        start();
    }

    /** From now on, a write in the workload's namespace fails with a server error unless {@code allows} says otherwise. */
    public void control(Workload workload, Predicate<Write> allows) {
        String namespace = workload.namespace();
        rules.put(namespace, allows);
        cluster.api.send(
                "PATCH",
                "api/v1/namespaces/" + namespace,
                Api.MERGE_PATCH,
                Manifests.yaml("metadata: {labels: {gated: 'yes'}}"));
        ObjectNode probe =
                Manifests.yaml("{metadata: {name: probe, namespace: " + namespace + "}, spec: {clusterIP: None}}");
        Wait.until(
                "the gate is in place",
                () -> cluster.api.dryRun().create(Kind.SERVICE, probe) != null && reached.contains(namespace));
    }

    public void open(Workload workload) {
        rules.remove(workload.namespace());
    }

    private void start() {
        LoopbackTls server = LoopbackTls.serve(cluster.folder.resolve("gate.p12"), this::review);
        cluster.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: write-gate}
                webhooks:
                  - name: gate.test.steadyset.io
                    admissionReviewVersions: [v1]
                    sideEffects: NoneOnDryRun
                    timeoutSeconds: 30
                    namespaceSelector: {matchLabels: {gated: "yes"}}
                    matchConditions: [{name: operator, expression: "request.dryRun || request.userInfo.username == '%s'"}]
                    rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"]}]
                    clientConfig: {url: "https://127.0.0.1:%d/", caBundle: %s}
                """.formatted(
                        Cluster.OPERATOR_USER,
                        server.port(),
                        Base64.getEncoder().encodeToString(server.certificate().getBytes(StandardCharsets.UTF_8))));
    }

    private void review(HttpExchange exchange) throws IOException {
        ObjectNode review =
                (ObjectNode) Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
        JsonNode request = review.remove("request");
        String namespace = request.path("namespace")
                .asText(request.at("/object/spec/claimRef/namespace").asText());
        reached.add(namespace);
        String kind = request.at("/resource/resource").asText()
                + (request.hasNonNull("subResource")
                        ? "/" + request.path("subResource").asText()
                        : "");
        boolean allowed = request.path("dryRun").asBoolean()
                || kind.equals("events")
                || rules.getOrDefault(namespace, write -> true)
                        .test(new Write(request.path("operation").asText(), kind, request.path("object")));
        ObjectNode response = review.putObject("response")
                .put("uid", request.path("uid").asText())
                .put("allowed", allowed);
        if (!allowed) response.putObject("status").put("code", 500).put("message", "the gate is shut");
        LoopbackTls.reply(exchange, 200, Json.text(review));
    }
}
