package io.steadyset.set.endpoints;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The EndpointSlices that Kubernetes would publish if each running pod already had the wanted labels and
 * {@code serviceName}, and does not publish now. There is one for each pod, Service and IP family. The pod owns it, so
 * no address outlives its pod, with or without an operator.
 */
public record Slices(LiveSet set, SetSpec wanted, List<Stored> services) {
    static final String MANAGED_BY = "endpointslice.kubernetes.io/managed-by";

    Stream<Stored> of(Pod pod) {
        if (pod.finished()) return Stream.empty();
        return services.stream()
                .filter(service -> !service.terminating() && lacks(service, pod))
                .flatMap(service -> Json.texts(service.spec().path("ipFamilies")).stream()
                        .flatMap(family -> pod.status().path("podIPs").findValuesAsText("ip").stream()
                                .filter(address -> address.contains(":") == family.equals("IPv6"))
                                .limit(1)
                                .map(address -> slice(service, pod, family, address))));
    }

    /** Whether a Service selects a pod with these labels only by those that it has yet to get. */
    public boolean awaitsLabels(Stored service, Map<String, String> labels) {
        Map<String, String> next = new HashMap<>(labels);
        Json.mergePatch(Json.tree(set.setSpec().podLabels()), Json.tree(wanted.podLabels()))
                .forEachEntry((key, value) -> {
                    if (!value.isNull()) next.put(key, value.asText());
                });
        return Selector.serves(service, next) && !Selector.serves(service, labels);
    }

    private boolean lacks(Stored service, Pod pod) {
        return awaitsLabels(service, pod.labels())
                || (governs(service)
                        && !pod.subdomain().equals(service.name())
                        && Selector.serves(service, pod.labels()));
    }

    private boolean governs(Stored service) {
        return Stream.of(set.setSpec(), wanted)
                .anyMatch(spec -> spec.serviceName().equals(service.name()));
    }

    private Stored slice(Stored service, Pod pod, String family, String address) {
        ObjectNode slice = Json.object()
                .put("apiVersion", "discovery.k8s.io/v1")
                .put("kind", "EndpointSlice")
                .put("addressType", family);
        ObjectNode labels = Ownership.companionLabels(set)
                .put("kubernetes.io/service-name", service.name())
                .put(MANAGED_BY, Keys.GROUP);
        if (service.spec().path("clusterIP").asText().equals("None")) labels.put("service.kubernetes.io/headless", "");
        ObjectNode metadata = slice.putObject("metadata")
                .put("name", pod.name() + "-" + Json.digest(List.of(service.name(), family, pod.uid())))
                .put("namespace", pod.namespace())
                .set("labels", labels);
        ObjectNode reference =
                Json.object().put("kind", "Pod").put("name", pod.name()).put("uid", pod.uid());
        metadata.putArray("ownerReferences").add(reference.deepCopy().put("apiVersion", "v1"));

        ObjectNode endpoint = slice.putArray("endpoints").addObject();
        endpoint.putArray("addresses").add(address);
        endpoint.putObject("conditions")
                .put(
                        "ready",
                        pod.ready()
                                || service.spec()
                                        .path("publishNotReadyAddresses")
                                        .asBoolean())
                .put("serving", pod.isTrue("Ready"))
                .put("terminating", pod.terminating());
        if (governs(service) || pod.subdomain().equals(service.name())) endpoint.put("hostname", pod.name());
        Json.put(endpoint, "nodeName", pod.spec().path("nodeName"));
        endpoint.set("targetRef", reference.put("namespace", pod.namespace()));
        Json.putUnlessEmpty(
                slice,
                "ports",
                Json.array(service.spec().path("ports").valueStream().flatMap(port -> port(port, pod).stream())));
        return new Stored.Any(slice);
    }

    /** Empty for a named port that the pod does not have. */
    private static Optional<JsonNode> port(JsonNode port, Pod pod) {
        JsonNode target = port.path("targetPort");
        Optional<JsonNode> number = target.isNumber()
                ? Optional.of(target)
                : Stream.of("containers", "initContainers")
                        .flatMap(list -> pod.spec().path(list).valueStream())
                        .flatMap(container -> container.path("ports").valueStream())
                        .filter(declared -> declared.path("name").equals(target)
                                && declared.path("protocol").equals(port.path("protocol")))
                        .map(declared -> declared.path("containerPort"))
                        .findFirst();
        return number.map(found -> Json.copy(port)
                .retain("protocol", "appProtocol")
                .put("name", port.path("name").asText())
                .set("port", found));
    }
}
