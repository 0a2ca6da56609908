package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.testing.Helm;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The base of the scenarios for labelled StatefulSets: one more operator, with its webhook, for each test's namespace. */
abstract class LabelledScenario extends Scenario {
    static final String NAME = "labelled";

    static final OperatorProcess HOLDER = LocalWebhook.named(
                    CLUSTER,
                    NAME,
                    Map.of("STEADYSET_SELECTOR", OWN_OPERATOR + "=" + NAME, "STEADYSET_QUIET_PERIOD", "1s"))
            .operator();

    private final AtomicBoolean held = new AtomicBoolean();

    @BeforeEach
    void cover() {
        LocalWebhook.cover(db, NAME);
    }

    @AfterEach
    void metNoFaultOfTheHolders() {
        held.set(false);
        assertThat(HOLDER.output()).doesNotContain("ERROR " + db.namespace() + "/");
    }

    @SafeVarargs
    static ObjectNode labelled(Consumer<ObjectNode>... edits) {
        ObjectNode manifest = asStatefulSet(steadySet("db", edits));
        manifest.withObject("/metadata/labels").put(OWN_OPERATOR, NAME).put(Keys.ENABLED, "true");
        return manifest;
    }

    static ObjectNode manual(ObjectNode manifest) {
        manifest.withObject("/metadata/annotations").put(Keys.RESTARTS, "Manual");
        return manifest;
    }

    static ObjectNode service(String name, String spec) {
        return yaml("{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: " + spec + "}");
    }

    /** How a user's tool sends a whole manifest. */
    enum Writer {
        APPLY,
        SERVER_SIDE,
        HELM,
        REPLACE;

        Programs.Result send(Workload db, ObjectNode manifest) {
            String text = Json.text(manifest);
            return switch (this) {
                case APPLY -> db.tryKubectl(text, "apply", "-f", "-");
                case SERVER_SIDE ->
                    db.tryKubectl(
                            text, "apply", "--server-side", "--field-manager=gitops", "--force-conflicts", "-f", "-");
                case HELM -> new Helm(Tools.require("helm"), db).upgrade(List.of(manifest));
                case REPLACE ->
                    pastConflicts(() -> db.tryKubectl(
                            text, db.find(Kind.STATEFUL_SET, "db").isPresent() ? "replace" : "create", "-f", "-"));
            };
        }
    }

    /** A replace is for the version that kubectl has read, and the controller may write a status meanwhile. */
    static Programs.Result pastConflicts(Supplier<Programs.Result> replace) {
        for (int attempt = 1; ; attempt++) {
            Programs.Result result = replace.get();
            if (attempt == 10 || !result.output().contains("the object has been modified")) return result;
        }
    }

    final String send(Writer writer, ObjectNode manifest) {
        return writer.send(db, manifest).orThrow();
    }

    final Map<String, Workload.Identity> install(Writer writer, ObjectNode manifest) {
        send(writer, manifest);
        db.awaitSetSettled();
        return db.identities();
    }

    /** Until {@link #release}, no pending change becomes a StatefulSetChange, and so none is carried out. */
    final void hold() {
        held.set(true);
        GATE.control(db, write -> !held.get() || !write.is("CREATE", "statefulsetchanges"));
    }

    final void release() {
        held.set(false);
        db.awaitCarriedOut();
    }

    /** Runs {@code writes} while requests pass as they do when the operator is down. */
    final void withoutWebhook(Runnable writes) {
        db.kubectl("label", "namespace", db.namespace(), "webhook-");
        ObjectNode invalid = steadySet("probe", with("/misspelt", "true"));
        invalid.withObject("/metadata").put("namespace", db.namespace());
        Wait.eventually(() -> CLUSTER.api.dryRun().create(Kind.STEADY_SET, invalid));
        writes.run();
        cover();
    }

    final void assertAsFresh(ObjectNode manifest) {
        assertThat(db.set().spec()).isEqualTo(db.freshSpec(manifest));
    }

    /** Each of the pods has been started this often. */
    final void assertStarts(int times) {
        db.awaitSetSettled();
        assertThat(PLANE.podsStarted(db))
                .containsExactlyElementsOf(db.pods().stream()
                        .flatMap(pod -> Collections.nCopies(times, pod.name()).stream())
                        .toList());
    }

    final Stored awaitApprovalRequest() {
        Predicate<Stored> waits =
                change -> change.status().path("phase").asText().equals("AwaitingApproval");
        List<Stored> waiting = new ArrayList<>();
        Wait.until(
                "a change waits for approval",
                () -> waiting.addAll(db.all(Kind.CHANGE).stream().filter(waits).toList()));
        return waiting.get(0);
    }
}
