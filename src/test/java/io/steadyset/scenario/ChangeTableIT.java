package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change.Method;
import io.steadyset.api.Keys;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.Status;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.manifest.Forecast;
import io.steadyset.cli.manifest.ManifestFile;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Wait;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each row of the table in docs/changes.md: the plan's restarts against the real ones, and the counters against both. */
class ChangeTableIT extends Scenario {
    private static final String CONTAINER = "/template/spec/containers/0";

    record Row(
            String name,
            Consumer<ObjectNode> start,
            Consumer<ObjectNode> edit,
            Method method,
            int restarts,
            String why) {
        /** On a cluster with no resize subresource, what would have been a resize is a rolling update. */
        Row resizing() {
            return Kubernetes.resizesPods()
                    ? this
                    : new Row(name, start, edit, Method.RollingUpdate, 2, "cannot resize");
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static Consumer<ObjectNode> resources(String yaml) {
        return with(CONTAINER + "/resources", yaml);
    }

    static List<Row> rows() {
        Consumer<ObjectNode> plain = spec -> {};
        var label = with("/template/metadata/labels/version", "two");
        var annotation = with("/template/metadata/annotations", "{prometheus.io/port: '9090'}");
        var burstable = resources("{requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 128Mi}}");
        var unmounted = with(
                "/volumeClaimTemplates/-",
                "{metadata: {name: spare}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");
        Consumer<ObjectNode> dropClaim =
                spec -> spec.withArray("/volumeClaimTemplates").remove(1);
        return List.of(
                new Row("claim size up", plain, size("2Gi"), Method.Expand, 0, null),
                new Row("claim size down", plain, size("500Mi"), Method.Recreate, 0, null),
                new Row(
                        "claim labels",
                        plain,
                        with("/volumeClaimTemplates/0/metadata/labels", "{a: b}"),
                        Method.Recreate,
                        0,
                        null),
                new Row(
                        "podManagementPolicy",
                        plain,
                        with("/podManagementPolicy", "OrderedReady"),
                        Method.Recreate,
                        0,
                        null),
                new Row("serviceName", plain, serviceName("peers"), Method.Recreate, 0, null),
                new Row(
                        "selector narrowed",
                        label,
                        with("/selector/matchLabels/version", "two"),
                        Method.Recreate,
                        0,
                        null),
                new Row(
                        "selector with a new label",
                        plain,
                        label.andThen(
                                with("/selector", "{matchExpressions: [{key: version, operator: In, values: [two]}]}")),
                        Method.Recreate,
                        0,
                        null),
                new Row(
                        "selector that env reads",
                        with(
                                CONTAINER + "/env",
                                "[{name: A, valueFrom: {fieldRef: {fieldPath: \"metadata.labels['app']\"}}}]"),
                        app("b"),
                        Method.RollingUpdate,
                        2,
                        "env of app"),
                new Row("label added", plain, label, Method.InPlace, 0, null),
                new Row(
                        "label removed",
                        label,
                        with("/template/metadata/labels/version", "null"),
                        Method.InPlace,
                        0,
                        null),
                new Row(
                        "label under OnDelete",
                        with("/updateStrategy", "{type: OnDelete}"),
                        label,
                        Method.InPlace,
                        0,
                        null),
                new Row(
                        "label that env reads",
                        with(
                                CONTAINER + "/env",
                                "[{name: A, valueFrom: {fieldRef: {fieldPath: \"metadata.labels['version']\"}}}]"),
                        label,
                        Method.RollingUpdate,
                        2,
                        "env of app"),
                new Row(
                        "listed annotation",
                        with("/restarts", "{inPlaceAnnotations: [prometheus.io/*]}"),
                        annotation,
                        Method.InPlace,
                        0,
                        null),
                new Row("other annotation", plain, annotation, Method.RollingUpdate, 2, "inPlaceAnnotations"),
                new Row(
                                "CPU down, memory up",
                                burstable,
                                resources("{requests: {cpu: 50m, memory: 96Mi}, limits: {memory: 256Mi}}"),
                                Method.InPlace,
                                0,
                                null)
                        .resizing(),
                new Row(
                                "limits alone",
                                resources("{limits: {cpu: 100m, memory: 64Mi}}"),
                                resources("{limits: {cpu: 200m, memory: 128Mi}}"),
                                Method.InPlace,
                                0,
                                null)
                        .resizing(),
                new Row(
                        "memory down",
                        burstable,
                        with(CONTAINER + "/resources/limits/memory", "100Mi"),
                        Method.RollingUpdate,
                        2,
                        "memory"),
                new Row("QoS class", plain, cpu("100m"), Method.RollingUpdate, 2, "QoS"),
                new Row(
                                "resizePolicy",
                                burstable.andThen(with(
                                        CONTAINER + "/resizePolicy",
                                        "[{resourceName: cpu, restartPolicy: RestartContainer}]")),
                                cpu("200m"),
                                Method.RollingUpdate,
                                2,
                                "resizePolicy")
                        .resizing(),
                new Row(
                        "CPU that env reads",
                        burstable.andThen(with(
                                CONTAINER + "/env",
                                "[{name: A, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}]")),
                        cpu("200m"),
                        Method.RollingUpdate,
                        2,
                        "env of app"),
                new Row("no room on the node", burstable, cpu("'101'"), Method.Replace, 2, "no room").resizing(),
                new Row("claim template added", plain, volume("queue"), Method.Replace, 2, "cannot be added"),
                new Row(
                        "claim template added, in order",
                        with("/podManagementPolicy", "OrderedReady"),
                        volume("queue"),
                        Method.Replace,
                        2,
                        "cannot be added"),
                new Row("claim template added, not mounted", plain, unmounted, Method.Replace, 2, "cannot be added"),
                new Row("claim template removed", unmounted, dropClaim, Method.Recreate, 0, "kept"),
                new Row(
                        "claim template removed with its mount",
                        volume("queue"),
                        dropClaim.andThen(spec ->
                                spec.withArray(CONTAINER + "/volumeMounts").remove(1)),
                        Method.RollingUpdate,
                        2,
                        null),
                new Row("image", plain, image("app:2"), Method.RollingUpdate, 2, null),
                new Row(
                                "all that needs no restart",
                                burstable,
                                size("2Gi")
                                        .andThen(app("b"))
                                        .andThen(label)
                                        .andThen(cpu("200m"))
                                        .andThen(serviceName("peers")),
                                Method.InPlace,
                                0,
                                null)
                        .resizing(),
                new Row(
                        "everything",
                        burstable,
                        size("2Gi")
                                .andThen(app("b"))
                                .andThen(label)
                                .andThen(cpu("200m"))
                                .andThen(serviceName("peers"))
                                .andThen(volume("queue"))
                                .andThen(image("app:2")),
                        Method.Replace,
                        2,
                        null));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rows")
    void restartsWhatThePlanSays(Row row) {
        var pods = running(row.start());
        List<String> claims = db.claims().stream().map(Claim::uid).toList();
        JsonNode strategy = db.set().spec().path("updateStrategy");
        Set<String> started = ConcurrentHashMap.newKeySet();
        ObjectNode edited = steadySet("db", row.start(), row.edit());
        edited.withObject("/metadata").put("namespace", db.namespace());
        PlanStatus forecast = Forecast.of(
                        new Connection(CLUSTER.api, db.namespace()),
                        new ManifestFile.Document(edited, row.name()),
                        true,
                        Optional.empty(),
                        Optional.empty())
                .plan();
        // If the nodes answer far apart, each pod gets a plan of its own.
        if ("no room".equals(row.why()))
            justBefore(
                    write -> write.is("UPDATE", "statefulsets")
                            && db.pods().stream()
                                    .allMatch(pod ->
                                            pod.spec().findValuesAsText("cpu").contains("101")),
                    () -> Wait.until(
                            "both nodes have answered",
                            () -> db.pods().stream()
                                    .noneMatch(pod ->
                                            pod.condition("PodResizePending").isMissingNode())));
        PlanStatus plan;
        try (var watch = db.watchPods(pod -> {
            if (!pod.getMetadata().getLabels().containsKey(Keys.HOOK))
                started.add(pod.getMetadata().getUid());
        })) {
            db.edit(row.edit());
            if (row.name().endsWith("removed with its mount"))
                db.approve(db.awaitPhase(Status.Phase.AwaitingApproval).plan.id());
            plan = db.awaitReady().plan;
            db.awaitSetSettled();
            Wait.eventually(
                    () -> assertThat(started).as("every pod there has been").hasSize(2 + row.restarts()));
        }

        assertThat(plan.changes())
                .as(row.name())
                .anyMatch(change -> change.method() == row.method()
                        && (row.why() == null || String.valueOf(change.detail()).contains(row.why())));
        assertThat(db.replacedSince(pods))
                .as(row.name())
                .hasSize(row.restarts())
                .hasSize(plan.restarts());
        // What a node has room for shows only once the resize has been tried.
        if (!"no room".equals(row.why()))
            assertThat(forecast.changes()).as("the plugin's plan").isEqualTo(plan.changes());
        assertRestarts(2 - row.restarts(), row.restarts(), 0);
        assertThat(db.claims()).extracting(Claim::uid).containsAll(claims);
        assertThat(db.set().spec().path("updateStrategy")).isEqualTo(strategy);
        assertThat(db.all(Kind.REVISION)).allMatch(Stored::controlled);
        JsonNode template = db.resource().spec().path("template");
        for (Pod pod : db.pods()) {
            Map<String, String> labels = pod.labels();
            labels.keySet().removeIf(key -> key.contains("kubernetes.io/") || key.equals(Pod.REVISION));
            assertThat(labels).isEqualTo(Json.strings(template.at("/metadata/labels")));
            assertThat(Json.strings(pod.metadata().path("annotations")))
                    .isEqualTo(Json.strings(template.at("/metadata/annotations")));
            assertThat(pod.spec().at("/containers/0/resources").toString())
                    .contains(Stream.concat(Stream.of("{"), template.findValuesAsText("cpu").stream())
                            .toList());
        }
    }
}
