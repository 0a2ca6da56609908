package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.kube.Writer;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.set.plan.Difference;
import io.steadyset.testing.Helm;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random histories of the tools that write a labelled set. Each request also goes to a {@link MutableTwin}, and the set
 * must end as the twin does, unless the sender was warned that its request is ambiguous.
 */
class WritersIT extends LabelledScenario {
    private static final String CONTAINER = "/template/spec/containers/0";
    private static final int STEPS = Integer.getInteger("writers.steps", 12);

    private final List<String> log = new ArrayList<>();
    private final List<ObjectNode> releases = new ArrayList<>();
    private Workload twin;
    private Random random;
    private Writer writer;
    private ObjectNode manifest;

    static IntStream seeds() {
        int first = Integer.getInteger("writers.seed", 0);
        return IntStream.range(first, first + Integer.getInteger("writers.count", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void endsAsIfEveryFieldWereMutable(int seed) {
        random = new Random(seed * 7919L);
        writer = List.of(Writer.HELM, Writer.APPLY, Writer.SERVER_SIDE, Writer.HELM)
                .get(seed % 4);
        // A chart's set is written by Helm alone in some histories, and beside other writers in the rest.
        boolean alone = seed % 8 == 0;
        twin = workload("twin");
        manifest = labelled(replicas(0), with(CONTAINER + "/volumeMounts", "null"));
        for (int edits = 0; edits < 8; edits++) edit(manifest.withObject("/spec"));
        upgrade(writer);
        hold();
        int ambiguous = 0;
        for (int step = 0; step < STEPS; step++) {
            String answer = next(alone);
            List<Difference> astray = differences(PendingChange.wanted(db.set()).json());
            if (!astray.isEmpty()) {
                assertThat(answer).as("%s%n%s", log, astray).contains("does not show whether");
                ambiguous++;
                followTheAdvice();
            }
            if (random.nextInt(6) == 0) land();
        }
        land();
        System.out.println("Writers: seed " + seed + ", " + STEPS + " requests, " + ambiguous
                + " ambiguous and taken the other way");
        assertThat(ambiguous).as("%s", log).isLessThanOrEqualTo(STEPS / 3);
    }

    private String next(boolean alone) {
        int n = log.size();
        int choice = random.nextInt(alone ? 6 : 12);
        return switch (choice) {
            case 0, 1, 2, 3 -> {
                for (int edits = random.nextInt(7); edits > 0; edits--) edit(manifest.withObject("/spec"));
                yield upgrade(writer);
            }
            case 4, 5 -> rollBack(Math.max(0, releases.size() - 2 - random.nextInt(2)));
            case 6 -> both("set", "env", "KIND/db", "-c", "app", "BY_HAND_" + n + "=1");
            case 7 -> both("set", "image", "KIND/db", "app=by-hand:" + n);
            case 8 -> patch("spec: {template: {metadata: {annotations: {restarted: '" + n + "'}}}}");
            case 9 -> patch("spec: {serviceName: by-hand-" + n + "}");
            case 10 ->
                patch("spec: {volumeClaimTemplates: "
                        + labelled(size(n + 10 + "Gi")).at("/spec/volumeClaimTemplates") + "}");
            default ->
                upgrade(
                        writer == Writer.HELM
                                ? Writer.REPLACE
                                : List.of(Writer.REPLACE, Writer.APPLY, Writer.SERVER_SIDE)
                                        .get(random.nextInt(3)));
        };
    }

    private void edit(ObjectNode spec) {
        int n = random.nextInt(3);
        Consumer<ObjectNode> edit =
                switch (random.nextInt(14)) {
                    case 0 -> app("app" + n);
                    case 1 ->
                        with("/selector/matchLabels/tier", n == 0 ? "null" : "t" + n)
                                .andThen(with("/template/metadata/labels/tier", n == 0 ? "null" : "t" + n));
                    case 2, 3 -> serviceName("peers" + n);
                    case 4 -> with("/podManagementPolicy", n == 0 ? "null" : "Parallel");
                    case 5 -> size(n + 1 + "Gi");
                    case 6 -> image("app:" + n);
                    case 7, 8 ->
                        with(
                                CONTAINER + "/env",
                                List.of(
                                                "[{name: A, value: a}]",
                                                "[{name: A, value: b}, {name: B, value: b}]",
                                                "[{name: C, value: c}, {name: A, value: a}]")
                                        .get(n));
                    case 9 ->
                        any -> {
                            ArrayNode containers = spec.withArray("/template/spec/containers");
                            containers.remove(1);
                            if (n > 0)
                                containers.add(yaml("{name: sidecar, image: 'side:" + n + "', ports: [{containerPort: 8"
                                        + n + "}]}"));
                        };
                    case 10 -> with("/template/metadata/annotations/checksum", "c" + n);
                    case 11 ->
                        with(
                                CONTAINER + "/readinessProbe",
                                List.of(
                                                "null",
                                                "{httpGet: {port: 80}}",
                                                "{exec: {command: ['true']}, periodSeconds: 3}")
                                        .get(n));
                    case 12 ->
                        with(
                                CONTAINER + "/resources",
                                List.of("{}", "{requests: {cpu: 100m}}", "{limits: {cpu: 200m}}")
                                        .get(n));
                    default -> with("/template/spec/terminationGracePeriodSeconds", n == 0 ? "null" : "" + n);
                };
        edit.accept(spec);
    }

    private String upgrade(Writer by) {
        if (by == writer) releases.add(manifest.deepCopy());
        return compare(
                by + " " + manifest.path("spec"),
                by.send(db, manifest),
                by == Writer.REPLACE
                        ? twin.tryKubectl(Json.text(MutableTwin.of(manifest)), "replace", "-f", "-")
                        : by.send(twin, MutableTwin.of(manifest)));
    }

    private String rollBack(int release) {
        manifest = releases.get(release).deepCopy();
        if (writer != Writer.HELM) return upgrade(writer);
        releases.add(manifest.deepCopy());
        Function<Workload, Programs.Result> rollback =
                where -> new Helm(Tools.require("helm"), where).run("rollback", "r", "" + (release + 1));
        return compare("rollback " + manifest.path("spec"), rollback.apply(db), rollback.apply(twin));
    }

    private String patch(String patch) {
        return compare(
                "patch " + patch,
                db.tryKubectl("", "patch", "statefulset/db", "-p", Json.text(yaml(patch))),
                twin.tryKubectl("", "patch", "rc/db", "-p", Json.text(MutableTwin.of(yaml(patch)))));
    }

    private String both(String... arguments) {
        Function<String, String[]> on = kind ->
                Stream.of(arguments).map(word -> word.replace("KIND", kind)).toArray(String[]::new);
        return compare(
                String.join(" ", arguments),
                db.tryKubectl("", on.apply("statefulset")),
                twin.tryKubectl("", on.apply("rc")));
    }

    private String compare(String request, Programs.Result set, Programs.Result mutable) {
        log.add("\n" + request + (set.output().contains("does not show") ? " (warned)" : ""));
        assertThat(set.exit())
                .as("%s%n%s%n%s", log, set.output(), mutable.output())
                .isEqualTo(mutable.exit());
        return set.output();
    }

    /** Cancels, and sends what the twin has, others' edits included, so that the history can go on. */
    private void followTheAdvice() {
        log.add("\ncancel and resend");
        db.kubectl("annotate", "statefulset/db", Keys.WANTED + "-");
        JsonNode spec = MutableTwin.read(twin).path("spec");
        db.modify(Kind.STATEFUL_SET, "db", set -> set.set("spec", spec));
        land();
        for (Writer again : List.of(Writer.REPLACE, writer)) upgrade(again);
        land();
    }

    private void land() {
        release();
        log.add("\nlanded");
        assertThat(differences(db.set().spec())).as("%s", log).isEmpty();
        hold();
    }

    private List<Difference> differences(JsonNode spec) {
        return Difference.between("", comparable(spec), comparable(db.freshSpec(MutableTwin.read(twin))));
    }

    /** Where a variable that was set by hand stands among the manifest's is up to each tool's merge. */
    private static JsonNode comparable(JsonNode spec) {
        ObjectNode copy = Json.copy(spec);
        for (JsonNode container : copy.at("/template/spec/containers")) {
            Json.putUnlessEmpty(
                    (ObjectNode) container,
                    "env",
                    Json.array(container
                            .path("env")
                            .valueStream()
                            .sorted(Comparator.comparing(
                                    variable -> variable.path("name").asText().replaceFirst("^.$", "")))));
        }
        return copy;
    }
}
