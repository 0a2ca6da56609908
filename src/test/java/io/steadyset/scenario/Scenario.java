package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.steadySet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.Write;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import io.steadyset.testing.SimulatedKubelet;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.testing.WriteGate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/**
 * The base of the scenario tests: one real control plane and one packaged operator, with only its
 * shipped RBAC, and for each test a namespace of its own with a workload called {@code db}.
 */
abstract class Scenario {
    /** The shared operator leaves resources with this label to the test's own. */
    static final String OWN_OPERATOR = "own-operator";

    static final ControlPlane PLANE = ControlPlane.shared();
    static final Cluster CLUSTER = PLANE.cluster;
    static final WriteGate GATE = new WriteGate(CLUSTER);
    static final OperatorProcess OPERATOR = new OperatorProcess(
                    CLUSTER.operatorKubeconfig(), withKubelets(Map.of("STEADYSET_SELECTOR", "!" + OWN_OPERATOR)))
            .awaitHealthy();

    private static final AtomicInteger NAMESPACES = new AtomicInteger();

    Workload db;

    @BeforeEach
    void createNamespace(TestInfo test) {
        db = workload(test.getTestMethod().orElseThrow().getName());
    }

    @AfterEach
    void metNoFaultOfTheOperators() {
        assertThat(OPERATOR.output()).doesNotContain("ERROR " + db.namespace() + "/");
        if (db.cluster().equals(CLUSTER))
            db.all(Kind.AUTOSCALER).forEach(left -> db.delete(Kind.AUTOSCALER, left.name(), "Background"));
        // What a test leaves stalled or draining would be polled for the rest of the run.
        if (db.cluster().equals(CLUSTER))
            db.all(Kind.STEADY_SET).stream()
                    .filter(left -> left.condition("Ready").isMissingNode())
                    .forEach(left -> CLUSTER.api.write(Write.metadata(
                            Kind.STEADY_SET, left, Manifests.yaml("labels: {" + OWN_OPERATOR + ": none}"))));
    }

    private static Map<String, String> withKubelets(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(SimulatedKubelet.SETTINGS);
        all.putAll(settings);
        return all;
    }

    static Workload workload(String title) {
        String name = title.toLowerCase(Locale.ROOT);
        return Workload.inNewNamespace(
                CLUSTER, name.substring(0, Math.min(name.length(), 45)) + "-" + NAMESPACES.incrementAndGet(), "db");
    }

    /** An operator for the resources that {@link #createOwn} makes in this test, and no others. */
    final OperatorProcess ownOperator() {
        return ownOperator(CLUSTER.operatorKubeconfig());
    }

    final OperatorProcess ownOperator(Path kubeconfig) {
        return ownOperator(kubeconfig, Map.of());
    }

    final OperatorProcess ownOperator(Path kubeconfig, Map<String, String> settings) {
        Map<String, String> all = withKubelets(settings);
        all.put("STEADYSET_SELECTOR", OWN_OPERATOR + "=" + db.namespace());
        return new OperatorProcess(kubeconfig, all).awaitHealthy();
    }

    final Workload createOwn(Workload workload, ObjectNode manifest) {
        manifest.withObject("/metadata/labels").put(OWN_OPERATOR, db.namespace());
        return workload.create(manifest);
    }

    /** Creates the SteadySet, waits until it is ready, and returns its pods. */
    @SafeVarargs
    final Map<String, Workload.Identity> running(Consumer<ObjectNode>... edits) {
        db.create(steadySet("db", edits)).awaitReady();
        return db.identities();
    }

    /** The same for a plain StatefulSet, applied with kubectl. */
    final Map<String, Workload.Identity> runningPlain(ObjectNode manifest) {
        db.apply(Manifests.asStatefulSet(manifest));
        db.awaitSetSettled();
        return db.identities();
    }

    /** The pods are the same, and the StatefulSet controller is not about to replace any. */
    static void assertKept(Workload workload, Map<String, Workload.Identity> pods) {
        workload.awaitSetSettled();
        assertThat(pods).isNotEmpty();
        assertThat(workload.identities()).as(workload.namespace()).containsAllEntriesOf(pods);
    }

    /** Provokes reconciles, and sees in the audit log that they write nothing, not even a dry run. */
    static void assertNoWrites(Workload workload) {
        PLANE.audit.awaitRest(workload);
        List<String> before = PLANE.audit.writes(workload);
        assertThat(before).isNotEmpty();
        Wait.throughout(Duration.ofSeconds(1), () -> PLANE.audit.awaitReconcile(workload));
        List<String> after = PLANE.audit.writes(workload);
        assertThat(after.subList(before.size(), after.size())).isEmpty();
    }

    /** The counts follow the status that they belong to. */
    final void assertMetric(long expected, String metric, String... labels) {
        String[] all = Stream.concat(Stream.of("resource_namespace=\"" + db.namespace() + "\""), Stream.of(labels))
                .toArray(String[]::new);
        Wait.eventually(
                () -> assertThat(OPERATOR.scrape().sum(metric, all)).as(metric).isEqualTo(expected));
    }

    final void assertRestarts(int avoided, int planned, int unexpected) {
        assertMetric(avoided, "steadyset_pod_restarts_avoided_total");
        assertMetric(planned, "steadyset_pod_restarts_total");
        assertMetric(unexpected, "steadyset_pod_restarts_unexpected_total");
        assertThat(db.status().restartsAvoided).isEqualTo(avoided);
    }

    final void assertEvent(String start) {
        Wait.eventually(() -> assertThat(db.events()).anyMatch(event -> event.startsWith(start)));
    }

    /** Runs {@code action} once, just before the operator's first write that matches is stored. */
    final void justBefore(Predicate<WriteGate.Write> moment, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        GATE.control(db, write -> {
            if (!moment.test(write)) return true;
            // A write that has timed out comes again, and has to wait too.
            synchronized (done) {
                if (!done.getAndSet(true)) action.run();
            }
            return true;
        });
    }

    /** One error line, which says all of this, and a failing health check. */
    static void assertUnhealthy(OperatorProcess operator, String... words) {
        Wait.eventually(() -> assertThat(operator.output().lines().filter(line -> !line.contains(" INFO ")))
                .singleElement()
                .asString()
                .contains(words));
        Wait.eventually(() -> assertThat(operator.get("/q/health")
                        .then()
                        .statusCode(503)
                        .extract()
                        .asString())
                .contains(words));
        assertThat(operator.scrape().text()).contains("steadyset_operator_healthy 0");
    }

    /** Has the API server deny requests in this namespace, until the returned action is run. */
    final Runnable deny(String operation, String resource, String when, Runnable probe) {
        CLUSTER.apply(
                """
                apiVersion: admissionregistration.k8s.io/%5$s
                kind: ValidatingAdmissionPolicy
                metadata: {name: %1$s}
                spec:
                  matchConstraints:
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [%2$s], resources: [%3$s]}]
                  validations: [{expression: "!(%4$s)", message: not here}]
                ---
                apiVersion: admissionregistration.k8s.io/%5$s
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: %1$s}
                spec: {policyName: %1$s, validationActions: [Deny]}
                """.formatted(db.namespace(), operation, resource, when, Kubernetes.atLeast(30) ? "v1" : "v1beta1"));
        Wait.eventually(() -> assertThatThrownBy(probe::run).hasMessageContaining("not here"));
        return () -> {
            db.kubectl("delete", "validatingadmissionpolicybinding", db.namespace());
            if (!operation.equals("CREATE") || !resource.equals("pods")) return;
            // The StatefulSet controller doubles its pause after each failure, but not after an edit.
            Wait.until(
                    "it is allowed",
                    () -> !String.valueOf(catchThrowable(probe::run)).contains("not here"));
            db.tryKubectl("", "annotate", "statefulset/db", "example.com/woken=yes");
            db.tryKubectl("", "annotate", "statefulset/db", "example.com/woken-");
        };
    }

    final Programs.Result runPlugin(String input, String... arguments) {
        return db.plugin(db.cluster().kubeconfig, input, arguments);
    }

    /** These claims are left, and none of them is on its way out. */
    final void assertClaims(String... names) {
        Wait.eventually(() -> assertThat(db.names(Kind.CLAIM)).containsExactly(names));
        assertThat(db.claims()).noneMatch(Claim::terminating);
    }
}
