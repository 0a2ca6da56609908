package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asSteadySet;
import static io.steadyset.testing.Manifests.documents;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Kind;
import io.steadyset.model.SetSpec;
import io.steadyset.testing.SimulatedStorage;
import io.steadyset.testing.Workload;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes each StatefulSet in the folder STEADYSET_TEST_MANIFESTS through takeover, growth, a rename and hand-back. */
@EnabledIfEnvironmentVariable(named = "STEADYSET_TEST_MANIFESTS", matches = ".+")
class PublishedManifestsIT extends Scenario {

    private static final Map<String, Object> NAMESPACE_LOCKS = new ConcurrentHashMap<>();

    static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getenv("STEADYSET_TEST_MANIFESTS")))) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void takesOverGrowsRenamesAndHandsBack(Path file) throws IOException {
        String text = Files.readString(file);
        ObjectNode original = documents(text).stream()
                .filter(document -> document.path("kind").asText().equals("StatefulSet"))
                .findFirst()
                .orElseThrow();
        // Manifests that name the same namespace share it, as they would in real life.
        String namespace = original.at("/metadata/namespace").asText(db.namespace());
        db = new Workload(CLUSTER, namespace, original.at("/metadata/name").asText());
        // They take turns in it, so that each one's writes can be told apart.
        synchronized (NAMESPACE_LOCKS.computeIfAbsent(namespace, any -> new Object())) {
            exercise(text, original);
        }
    }

    private void exercise(String text, ObjectNode original) {
        provide(original);
        // Some come with a PodDisruptionBudget in a version that is no longer served.
        documents(text).stream()
                .filter(document -> !document.path("apiVersion").asText().endsWith("beta1"))
                .forEach(db::apply);
        new SetSpec(original.path("spec"))
                .claimTemplates().stream()
                        .map(ClaimTemplate::storageClass)
                        .filter(Objects::nonNull)
                        .forEach(PublishedManifestsIT::letExpand);
        db.awaitSetSettled();
        var pods = db.identities();

        ObjectNode manifest = asSteadySet(original);
        db.apply(manifest);
        assertThat(db.awaitReady().plan.restarts()).isZero();

        SetSpec spec = new SetSpec(manifest.path("spec"));
        spec.claimTemplates()
                .forEach(template -> ((ObjectNode) template.json())
                        .withObject("/spec/resources/requests")
                        .put(
                                "storage",
                                template.request()
                                        .amount()
                                        .multiply(BigDecimal.valueOf(2))
                                        .toPlainString()));
        manifest.withObject("/spec").put("serviceName", db.name() + "-renamed");
        db.apply(manifest);
        assertThat(db.awaitReady().restartsAvoided).isEqualTo(pods.size());
        for (ClaimTemplate template : spec.claimTemplates()) {
            pods.keySet()
                    .forEach(pod -> assertThat(db.claim(template.name() + "-" + pod)
                                    .capacity()
                                    .amount())
                            .isEqualByComparingTo(template.request().amount()));
        }
        assertNoWrites(db);

        db.deleteAndWait("Background");
        assertThat(db.set().owners()).isEmpty();
        assertThat(db.set().setSpec().serviceName()).isEqualTo(db.name() + "-renamed");
        assertKept(db, pods);
    }

    /** What the manifest expects a cluster to have. */
    private void provide(ObjectNode set) {
        db.apply(yaml("{apiVersion: v1, kind: Namespace, metadata: {name: " + db.namespace() + "}}"));
        JsonNode pod = set.at("/spec/template/spec");
        String account =
                pod.path("serviceAccountName").asText(pod.path("serviceAccount").asText());
        if (!account.isEmpty())
            db.apply(yaml("{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + account + "}}"));
    }

    private static synchronized void letExpand(String name) {
        if (CLUSTER.api.get(Kind.STORAGE_CLASS, "", name).isEmpty()) SimulatedStorage.defineClass(CLUSTER, name, true);
        else
            CLUSTER.api.send(
                    "PATCH", Kind.STORAGE_CLASS.path("", name), Api.MERGE_PATCH, yaml("allowVolumeExpansion: true"));
    }
}
