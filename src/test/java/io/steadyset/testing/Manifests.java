package io.steadyset.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.model.SteadySet;
import io.steadyset.owned.SteadySetMandate;
import io.steadyset.set.plan.Owner;
import io.steadyset.set.plan.Wanted;
import java.util.List;
import java.util.function.Consumer;

/** Manifests for tests, and the usual edits of a spec. */
public final class Manifests {
    private static final YAMLMapper YAML = new YAMLMapper();

    private Manifests() {}

    public static ObjectNode yaml(String text) {
        return Programs.unchecked(() -> (ObjectNode) YAML.readTree(text));
    }

    public static List<ObjectNode> documents(String text) {
        return Programs.unchecked(() -> YAML.readerFor(JsonNode.class)
                        .<JsonNode>readValues(text)
                        .readAll())
                .stream()
                .filter(ObjectNode.class::isInstance)
                .map(ObjectNode.class::cast)
                .toList();
    }

    /** A SteadySet of two pods, each with a claim of 1Gi. */
    @SafeVarargs
    public static ObjectNode steadySet(String name, Consumer<ObjectNode>... edits) {
        ObjectNode manifest = yaml("""
                apiVersion: steadyset.io/v1alpha1
                kind: SteadySet
                metadata: {name: %1$s}
                spec:
                  replicas: 2
                  serviceName: %1$s
                  podManagementPolicy: Parallel
                  selector: {matchLabels: {app: %1$s}}
                  template:
                    metadata: {labels: {app: %1$s}}
                    spec:
                      containers:
                        - {name: app, image: "app:1", volumeMounts: [{name: data, mountPath: /data}]}
                  volumeClaimTemplates:
                    - metadata: {name: data}
                      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """.formatted(name));
        for (Consumer<ObjectNode> edit : edits) edit.accept(manifest.withObject("/spec"));
        return manifest;
    }

    public static ObjectNode asStatefulSet(ObjectNode manifest) {
        return manifest.deepCopy().put("apiVersion", "apps/v1").put("kind", "StatefulSet");
    }

    public static ObjectNode asSteadySet(ObjectNode manifest) {
        return manifest.deepCopy().put("apiVersion", Keys.API_VERSION).put("kind", "SteadySet");
    }

    /** Sets the value at a JSON pointer from YAML; {@code null} removes it, and {@code -} appends to a list. */
    public static Consumer<ObjectNode> with(String pointer, String value) {
        var path = com.fasterxml.jackson.core.JsonPointer.compile(pointer);
        String key = path.last().getMatchingProperty();
        JsonNode node = yaml("value: " + value).path("value");
        return spec -> {
            if (key.equals("-")) spec.withArray(path.head()).add(node.deepCopy());
            else Json.put(spec.withObject(path.head()), key, node);
        };
    }

    public static Consumer<ObjectNode> size(String size) {
        return with("/volumeClaimTemplates/0/spec/resources/requests/storage", size);
    }

    public static Consumer<ObjectNode> storageClass(String name) {
        return with("/volumeClaimTemplates/0/spec/storageClassName", name);
    }

    public static Consumer<ObjectNode> image(String image) {
        return with("/template/spec/containers/0/image", image);
    }

    public static Consumer<ObjectNode> replicas(int count) {
        return with("/replicas", "" + count);
    }

    public static Consumer<ObjectNode> serviceName(String name) {
        return with("/serviceName", name);
    }

    /** A second claim template, of 1Gi, with its mount. */
    public static Consumer<ObjectNode> volume(String name) {
        return with(
                        "/volumeClaimTemplates/-",
                        "{metadata: {name: " + name
                                + "}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
                .andThen(with(
                        "/template/spec/containers/0/volumeMounts/-",
                        "{name: " + name + ", mountPath: /" + name + "}"));
    }

    /** For a StatefulSet: a finalizer that holds a recreate still, with the old set deleted and no new one yet. */
    public static Consumer<ObjectNode> awaitedFinalizer() {
        return with("/metadata/finalizers", "[example.com/backup]")
                .andThen(set -> set.withObject("/metadata/annotations").put(Keys.AWAIT_FINALIZERS, "true"));
    }

    public static Consumer<ObjectNode> cpu(String request) {
        return with("/template/spec/containers/0/resources/requests/cpu", request);
    }

    /** Another value for the label in both the selector and the template. */
    public static Consumer<ObjectNode> app(String value) {
        return with("/selector/matchLabels/app", value).andThen(with("/template/metadata/labels/app", value));
    }

    public static Consumer<ObjectNode> retention(String whenDeleted, String whenScaled) {
        return with("/" + SetSpec.RETENTION, "{whenDeleted: " + whenDeleted + ", whenScaled: " + whenScaled + "}");
    }

    /** What this SteadySet wants, for the planner. */
    public static Wanted wanted(ObjectNode steadySet, SetSpec spec, SteadySetStatus status) {
        SteadySet resource = new SteadySet(steadySet);
        return new Wanted(new SteadySetMandate(new Owner(resource, resource.readSpec(), status)), spec);
    }
}
