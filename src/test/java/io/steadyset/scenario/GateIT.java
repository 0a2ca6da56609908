package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cli.manifest.ManifestFile;
import io.steadyset.model.Json;
import io.steadyset.set.plan.Defaults;
import io.steadyset.set.plan.Difference;
import io.steadyset.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code plan} in a pipeline, with the role view. */
class GateIT extends Scenario {
    private Path viewer;

    @BeforeEach
    void grantView() {
        db.kubectl("create", "serviceaccount", "ci");
        db.kubectl("create", "rolebinding", "ci", "--clusterrole=view", "--serviceaccount=" + db.namespace() + ":ci");
        viewer = CLUSTER.kubeconfigOf(db.namespace(), "ci");
    }

    private Programs.Result plan(JsonNode manifest, String... flags) {
        return db.plugin(
                viewer,
                Json.text(manifest),
                Stream.concat(Stream.of("plan", "-f", "-"), Stream.of(flags)).toArray(String[]::new));
    }

    @Test
    void failsOnlyOnWhatItIsToldToAndSaysWhatItCouldNotVerify() {
        runningPlain(steadySet("db"));
        assertThat(plan(asStatefulSet(steadySet("db")), "--fail-on", "restarts,removals")
                        .orThrow())
                .contains("No changes.", "has not opted in", "Not verified");
        assertThat(plan(asStatefulSet(steadySet("new", storageClass("nope")))).output())
                .contains("Not verified: that the StorageClass exists");
        ObjectNode bigger = asStatefulSet(steadySet("db", size("2Gi")));
        Programs.Result refused = plan(bigger, "-o", "json");
        assertThat(refused.exit()).isEqualTo(2);
        JsonNode json = Json.parse(refused.output());
        assertThat(Stream.of("kind", "namespace", "name", "optedIn")
                        .map(field -> json.path(field).asText()))
                .containsExactly("StatefulSet", db.namespace(), "db", "false");
        assertThat(json.at("/refusals/0").asText()).contains("has not opted in");

        ObjectNode together =
                yaml("{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Namespace, metadata: {name: "
                        + db.namespace() + ", labels: {" + Keys.ENABLED + ": 'true'}}}]}");
        together.withArrayProperty("items").add(bigger);
        plan(together).orThrow();
        ObjectNode labelled = asStatefulSet(steadySet("db"));
        labelled.withObject("/metadata/labels").put(Keys.ENABLED, "true");
        db.apply(labelled);
        assertThat(plan(bigger).exit()).as("the manifest drops its label").isEqualTo(2);

        db.kubectl("label", "namespace", db.namespace(), Keys.ENABLED + "=true");
        assertThat(plan(bigger).orThrow())
                .contains("1Gi to 2Gi", "No pod restarts.", "that the StorageClass can expand");
        ObjectNode fewer = asStatefulSet(steadySet("db", replicas(1)));
        assertThat(plan(fewer).orThrow()).contains("Stopped for good: db-1.");
        assertThat(plan(fewer, "--fail-on", "removals").exit()).isEqualTo(1);
        ObjectNode uncounted = asStatefulSet(steadySet("db", with("/replicas", "null")));
        assertThat(plan(uncounted, "--fail-on", "removals").exit()).isEqualTo(1);
        assertThat(plan(asStatefulSet(steadySet("db", size("90Gi"))), "--fail-on", "approval")
                        .exit())
                .isEqualTo(1);
        assertThat(plan(asStatefulSet(steadySet("db", image("'a|b`@all'"))), "--fail-on", "removals", "-o", "markdown")
                        .orThrow())
                .contains(
                        "Pod restarts: 2.",
                        "### `StatefulSet " + db.namespace() + "/db`",
                        "| `RollingUpdate` | `db-0, db-1` | `app:1 to a\\|b'@all` |");

        db.apply(uncounted);
        assertThat(db.set().setSpec().replicas()).as("as the plan said").isEqualTo(1);
    }

    @Test
    void plansASteadySetAndAChartWithNoSet() {
        running();
        assertThat(plan(steadySet("db")).orThrow()).contains("No changes.");
        assertThat(plan(steadySet("db", with("/template/metadata/labels/a", "b"), size("2Gi")))
                        .orThrow())
                .contains("InPlace", "Expand", "No pod restarts.");
        assertThat(plan(yaml("{apiVersion: v1, kind: ConfigMap}")).orThrow()).contains("nothing to plan");
        assertThat(plan(yaml("{apiVersion: apps/v1, kind: statefulset}")).output())
                .contains("error: ", "kind: StatefulSet");
        assertThat(db.plugin(viewer, "", "plan", "-f", "-").exit()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SteadySet", "StatefulSet"})
    void showsAnEditOfTheRetentionPolicy(String kind) {
        UnaryOperator<ObjectNode> asKind = manifest -> kind.equals("SteadySet") ? manifest : asStatefulSet(manifest);
        db.apply(asKind.apply(steadySet("db", retention("Delete", "Retain"))));
        if (kind.equals("SteadySet")) db.awaitReady();
        db.awaitSetSettled();
        assertThat(updates(asKind.apply(steadySet("db", retention("Delete", "Delete")))))
                .containsExactly("persistentVolumeClaimRetentionPolicy.whenScaled Retain Delete");
        assertThat(updates(asKind.apply(steadySet("db"))))
                .containsExactly("persistentVolumeClaimRetentionPolicy.whenDeleted Delete Retain");
    }

    @Test
    void showsAnEditOfAnOptionButNotOneThatAnotherWriterHasSet() {
        db.apply(steadySet("db", with("/deletionPolicy", "Orphan")));
        db.awaitReady();
        db.kubectl("patch", "steadyset/db", "--type=merge", "-p", "{\"spec\": {\"paused\": true}}");
        ObjectNode next = steadySet("db", with("/deletionPolicy", "Delete"));
        assertThat(updates(next)).containsExactly("deletionPolicy Orphan Delete");
        db.apply(next);
        assertThat(db.resource().spec().path("paused").asBoolean())
                .as("as the plan said")
                .isTrue();
    }

    @Test
    void goesByTheLastManifestThoughSomeoneElseCreatedTheResource() {
        running(with("/deletionPolicy", "Orphan"));
        assertThat(updates(steadySet("db"))).isEmpty();
        db.apply(steadySet("db"));
        assertThat(db.resource().spec().has("deletionPolicy"))
                .as("as the plan said")
                .isTrue();

        db.apply(steadySet("db", with("/deletionPolicy", "Orphan")));
        assertThat(updates(steadySet("db"))).singleElement().asString().startsWith("deletionPolicy Orphan");
        db.apply(steadySet("db"));
        assertThat(db.resource().spec().has("deletionPolicy"))
                .as("as the plan said")
                .isFalse();
    }

    @Test
    void showsWhatATakeoverMakesOfTheRetentionPolicy() {
        runningPlain(steadySet("db", retention("Delete", "Retain")));
        assertThat(updates(steadySet("db", retention("Delete", "Delete"))))
                .filteredOn(row -> row.startsWith("persistentVolumeClaimRetentionPolicy"))
                .containsExactly("persistentVolumeClaimRetentionPolicy.whenScaled Retain Delete");
    }

    private List<String> updates(JsonNode manifest) {
        return Json.parse(plan(manifest, "-o", "json").orThrow())
                .path("changes")
                .valueStream()
                .map(change -> Stream.of("field", "from", "to")
                        .map(key -> change.path(key).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    /** The API server is the judge of what stands in for its dry runs. */
    @Test
    @EnabledIfEnvironmentVariable(named = "STEADYSET_TEST_MANIFESTS", matches = ".+")
    void knowsTheDefaultsOfPublishedManifests() throws IOException {
        List<ObjectNode> sets = new ArrayList<>();
        try (Stream<Path> files =
                Files.walk(Path.of(System.getenv("STEADYSET_TEST_MANIFESTS")).getParent(), 2)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".yaml")).toList())
                ManifestFile.parse("", Files.readAllBytes(file)).stream()
                        .filter(document -> document.kind().equals("StatefulSet"))
                        .forEach(document -> sets.add(document.json()));
        }
        assertThat(sets).hasSizeGreaterThan(10).allSatisfy(set -> {
            set.withObject("/spec").put("replicas", 1);
            JsonNode stored = db.freshSpec(set);
            assertThat(Difference.between(
                            "",
                            stored,
                            Defaults.filledIn(set.path("spec"), stored).json()))
                    .as(set.at("/metadata/name").asText())
                    .isEmpty();
        });
    }
}
