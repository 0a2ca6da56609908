package io.steadyset.tools;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.steadyset.model.Json;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes bundle/manifests from the kustomize base and what src/main/olm adds for the catalogue, and the files that the chart is built on. */
public final class Bundle {
    public static final Path MANIFESTS = Path.of("bundle/manifests");
    public static final String CSV = "steadyset.clusterserviceversion.yaml";

    private static final String MADE = "# Made by scripts/bundle. Do not edit.\n";
    private static final Path CATALOGUE = Path.of("src/main/olm");
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .enable(YAMLGenerator.Feature.LITERAL_BLOCK_STYLE)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .build();

    private final List<ObjectNode> base;

    /** @param kustomization the base, or an overlay of it */
    public Bundle(String kustomization) {
        base = Manifests.documents(built(kustomization));
    }

    private static String built(String kustomization) {
        return Programs.run("", Kubernetes.program("kubectl"), "kustomize", kustomization)
                .orThrow();
    }

    public static Map<Path, String> chartFiles() {
        Path folder = Path.of("src/main/helm/steadyset/files");
        return Map.of(
                folder.resolve("base.yaml"),
                MADE + built("src/main/kubernetes"),
                folder.resolve("monitoring.yaml"),
                MADE + built("src/main/kubernetes/monitoring"));
    }

    public static void main(String[] arguments) throws IOException {
        Files.createDirectories(MANIFESTS);
        for (var file : new Bundle(arguments.length > 0 ? arguments[0] : "src/main/kubernetes")
                .files()
                .entrySet()) Files.writeString(MANIFESTS.resolve(file.getKey()), file.getValue());
        for (var file : chartFiles().entrySet()) Files.writeString(file.getKey(), file.getValue());
    }

    public Map<String, String> files() throws IOException {
        ObjectNode service = find("Service", "steadyset-metrics");
        service.withObject("/metadata").remove("namespace");
        ObjectNode definition = find("CustomResourceDefinition", "steadysets.steadyset.io");
        ObjectNode changes = find("CustomResourceDefinition", "statefulsetchanges.steadyset.io");
        return Map.of(
                "volumemigrations.steadyset.io.crd.yaml",
                text(find("CustomResourceDefinition", "volumemigrations.steadyset.io")),
                "volumeautoscalers.steadyset.io.crd.yaml",
                text(find("CustomResourceDefinition", "volumeautoscalers.steadyset.io")),
                "statefulsetpolicies.steadyset.io.crd.yaml",
                text(find("CustomResourceDefinition", "statefulsetpolicies.steadyset.io")),
                // It owns the admission policies, and the roles that OLM makes have no names to go by.
                "steadyset-hold.clusterrole.yaml",
                text(find("ClusterRole", "steadyset-hold")),
                "statefulsetchanges.steadyset.io.crd.yaml",
                text(changes),
                CSV,
                text(csv()),
                "steadyset-view.clusterrole.yaml",
                text(find("ClusterRole", "steadyset-view")),
                "steadyset-edit.clusterrole.yaml",
                text(find("ClusterRole", "steadyset-edit")),
                "steadysets.steadyset.io.crd.yaml",
                text(definition),
                "steadyset-metrics.service.yaml",
                text(service));
    }

    private ObjectNode csv() throws IOException {
        ObjectNode csv = Manifests.yaml(Files.readString(CATALOGUE.resolve("csv.yaml")));
        ObjectNode deployment = find("Deployment", "steadyset");
        ObjectNode container = deployment.withObject("/spec/template/spec/containers/0");
        String image = container.path("image").asText();
        for (JsonNode variable : container.path("env")) {
            // OLM says in this annotation what the OperatorGroup selects.
            if (variable.path("name").asText().equals("STEADYSET_NAMESPACES")) {
                ((ObjectNode) variable)
                        .retain("name")
                        .withObject("/valueFrom/fieldRef")
                        .put("fieldPath", "metadata.annotations['olm.targetNamespaces']");
            }
        }
        csv.withObject("/metadata/annotations")
                .put("containerImage", image)
                .put(
                        "alm-examples",
                        Json.array(Manifests.documents(Files.readString(CATALOGUE.resolve("samples.yaml"))).stream())
                                .toPrettyString());

        ObjectNode spec = csv.withObject("/spec");
        spec.putArray("icon")
                .addObject()
                .put("mediatype", "image/svg+xml")
                .put(
                        "base64data",
                        Base64.getEncoder().encodeToString(Files.readAllBytes(CATALOGUE.resolve("icon.svg"))));
        spec.putArray("relatedImages").addObject().put("name", "operator").put("image", image);
        ObjectNode install =
                spec.putObject("install").put("strategy", "deployment").putObject("spec");
        Map<Boolean, List<JsonNode>> inNoNamespace = find("ClusterRole", "steadyset-migration")
                .path("rules")
                .valueStream()
                .collect(Collectors.partitioningBy(
                        rule -> rule.at("/resources/0").asText().matches("persistentvolumes|nodes")));
        install.putArray("permissions")
                .addObject()
                .put("serviceAccountName", "steadyset")
                .putArray("rules")
                .addAll(find("ClusterRole", "steadyset").withArray("/rules"))
                .addAll(find("ClusterRole", "steadyset-endpointslices").withArray("/rules"))
                .addAll(find("ClusterRole", "steadyset-checks").withArray("/rules"))
                .addAll(find("ClusterRole", "steadyset-recreate").withArray("/rules"))
                .addAll(requireNonNull(inNoNamespace.get(false)))
                .addAll(find("Role", "steadyset-lease").withArray("/rules"))
                .addAll(find("Role", "steadyset-stats").withArray("/rules"));
        install.putArray("clusterPermissions")
                .addObject()
                .put("serviceAccountName", "steadyset")
                .putArray("rules")
                .addAll(find("ClusterRole", "steadyset-cluster").withArray("/rules"))
                .addAll(find("ClusterRole", "steadyset-usage").withArray("/rules"))
                .addAll(find("ClusterRole", "steadyset-namespaces").withArray("/rules"))
                .addAll(find("ClusterRole", "steadyset-cleanup").withArray("/rules"))
                .addAll(find("ClusterRole", "steadyset-hold").withArray("/rules"))
                .addAll(requireNonNull(inNoNamespace.get(true)));
        install.withArray("/clusterPermissions")
                .addObject()
                .put("serviceAccountName", "steadyset-stats")
                .set("rules", find("ClusterRole", "steadyset-stats").path("rules"));
        install.putArray("deployments")
                .addObject()
                .put("name", "steadyset")
                .<ObjectNode>set("label", deployment.at("/metadata/labels"))
                .set("spec", deployment.path("spec"));

        // OLM makes the Service, the certificate and the configuration from these.
        for (JsonNode webhook :
                find("MutatingWebhookConfiguration", "steadyset-webhook").path("webhooks")) {
            // OLM takes no conditions and no namespaceSelector, so the first webhook gets every set.
            String name = webhook.path("name").asText();
            if (name.startsWith("marked.") || name.startsWith("namespaces.")) continue;
            if (name.startsWith("statefulsets.")) ((ObjectNode) webhook).remove("objectSelector");
            spec.withArrayProperty("webhookdefinitions")
                    .add(Json.copy(webhook)
                            .remove(List.of("name", "clientConfig", "matchConditions"))
                            .put("type", "MutatingAdmissionWebhook")
                            .put("generateName", name)
                            .put("deploymentName", "steadyset")
                            .put("containerPort", 443)
                            .put(
                                    "targetPort",
                                    container.at("/ports/1/containerPort").asInt())
                            .put(
                                    "webhookPath",
                                    webhook.at("/clientConfig/service/path").asText("/admit")));
        }
        spec.at("/customresourcedefinitions/owned").forEach(owned -> describe((ObjectNode) owned));
        return csv;
    }

    private void describe(ObjectNode owned) {
        JsonNode schema = find("CustomResourceDefinition", owned.path("name").asText())
                .at("/spec/versions/0/schema/openAPIV3Schema");
        owned.set("description", schema.path("description"));
        for (String part : List.of("spec", "status")) {
            for (JsonNode descriptor : owned.path(part + "Descriptors")) {
                String path = part + "." + descriptor.path("path").asText();
                ((ObjectNode) descriptor)
                        .set(
                                "description",
                                schema.requiredAt("/properties/" + path.replace(".", "/properties/") + "/description"));
            }
        }
    }

    public ObjectNode find(String kind, String name) {
        return base.stream()
                .filter(object -> object.path("kind").asText().equals(kind)
                        && object.at("/metadata/name").asText().equals(name))
                .findFirst()
                .orElseThrow()
                .deepCopy();
    }

    private static String text(JsonNode object) throws IOException {
        return MADE + YAML.writeValueAsString(object);
    }
}
