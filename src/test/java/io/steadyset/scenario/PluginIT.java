package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.documents;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.Status;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.testing.WriteGate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged program as the kubectl plugin. */
class PluginIT extends Scenario {

    private static List<String> command(Path kubeconfig, String namespace, String... arguments) {
        return Stream.of(
                        OperatorProcess.program(),
                        List.of(arguments),
                        List.of("--kubeconfig", kubeconfig.toString(), "-n", namespace))
                .flatMap(List::stream)
                .toList();
    }

    private Programs.Result withInput(String input, String... arguments) {
        return Programs.run(
                input,
                command(db.cluster().kubeconfig, db.namespace(), arguments).toArray(String[]::new));
    }

    private String plugin(String... arguments) {
        return withInput("", arguments).orThrow();
    }

    private static void assertError(Programs.Result result, String... words) {
        assertThat(result.exit()).as(result.output()).isEqualTo(2);
        assertThat(result.output()).startsWith("error: ").hasLineCount(1).contains(words);
    }

    @Test
    void planGatesAPipelineAndWritesNothing() {
        running();
        List<String> versions =
                List.of(db.resource().resourceVersion(), db.set().resourceVersion());
        Programs.Result gentle = withInput(
                Json.text(steadySet("db", size("2Gi"), with("/template/metadata/labels/version", "two"))),
                "plan",
                "-f",
                "-");
        assertThat(gentle.orThrow())
                .contains("volumeClaimTemplates[data]", "Expand", "InPlace", "No pod restarts.")
                .doesNotContain("\u001b");

        Programs.Result rough = withInput(Json.text(steadySet("db", image("app:2"))), "plan", "-f", "-", "-o", "json");
        assertThat(rough.exit()).isEqualTo(1);
        assertError(
                withInput(Json.text(steadySet("db", storageClass("absent"))), "plan", "-f", "-"),
                "stdin:1",
                "storageClassName");
        assertError(withInput(Json.text(asStatefulSet(steadySet("db"))), "plan", "-f", "-"), "belongs to a SteadySet");
        assertThat(withInput(db.kubectl("get", "sset", "-o", "yaml"), "plan", "-f", "-")
                        .orThrow())
                .contains("No changes.");
        assertThat(List.of(db.resource().resourceVersion(), db.set().resourceVersion()))
                .isEqualTo(versions);

        db.edit(image("app:2")).awaitReady();
        assertThat(Json.parse(rough.output()).path("changes"))
                .isEqualTo(db.resource().status().at("/plan/changes"));

        db.orphanByHand();
        Programs.Result away = withInput(Json.text(steadySet("db", image("app:3"), app("other"))), "plan", "-f", "-");
        assertThat(away.exit()).as(away.output()).isEqualTo(1);
        assertThat(away.output()).contains("db-0", "db-1").doesNotContain("hold the names");
        assertThat(withInput(Json.text(steadySet("db", image("app:2"), app("other"))), "plan", "-f", "-")
                        .orThrow())
                .contains("Create", "selector", "Recreate", "No pod restarts.");

        deny(
                "UPDATE",
                "pods",
                "'tier' in object.metadata.labels",
                () -> db.kubectl("label", "--dry-run=server", "pod/db-0", "tier=a"));
        Programs.Result refused = withInput(
                Json.text(steadySet("db", image("app:2"), with("/template/metadata/labels/tier", "a"))),
                "plan",
                "-f",
                "-");
        assertThat(refused.exit()).as(refused.output()).isEqualTo(1);
        assertThat(refused.output()).contains("not in place", "not here");
    }

    @Test
    void plansAndResizesBesideAPodThatHasLostItsLabels() {
        var pods = running();
        db.kubectl("label", "--overwrite", "pod/db-1", "app=debugging");
        db.awaitPhase(Status.Phase.Stalled);
        assertThat(withInput(Json.text(steadySet("db")), "plan", "-f", "-").orThrow())
                .contains("No changes.");
        assertThat(plugin("resize", "db", "2Gi")).contains("Every claim of data has 2Gi");

        db.kubectl("label", "--overwrite", "pod/db-1", "app=db");
        db.awaitReady();
        assertKept(db, pods);
    }

    @Test
    void resizesApprovesPausesAndShowsStatus() throws IOException {
        var pods = running(storageClass("slow"));
        Path log = Programs.scratch("watch").resolve("out");
        Process watch =
                Programs.start(log, Map.of(), command(CLUSTER.kubeconfig, db.namespace(), "status", "db", "--watch"));
        Wait.eventually(() -> assertThat(Files.readString(log))
                .contains("SteadySet " + db.namespace() + "/db: Ready", "db-1", "data-db-1  1Gi"));

        assertThat(plugin("resize", "db", "2Gi"))
                .contains("data-db-0: 2Gi of 2Gi, Done", "data-db-1: 2Gi of 2Gi, Done");
        assertError(withInput("", "resize", "db", "90Gi"), "kubectl steadyset approve");
        Wait.eventually(
                () -> assertThat(Files.readString(log)).contains("maxGrowthFactor", "Next: kubectl steadyset approve"));
        watch.destroyForcibly();
        assertThat(plugin("approve", "db")).contains("needs approval", "Approved plan");
        Wait.eventually(() -> assertThat(db.capacities()).containsOnly("90Gi"));

        plugin("pause", "db");
        db.awaitPhase(Status.Phase.Paused);
        assertThat(plugin("status", "-A").lines())
                .anyMatch(line -> line.startsWith(db.namespace()) && line.contains("Paused"));
        plugin("resume", "db");
        db.awaitPhase(Status.Phase.Ready);
        assertKept(db, pods);
    }

    @Test
    void resizesAPlainStatefulSet() {
        var pods =
                runningPlain(steadySet("db", volume("logs"), with("/template/metadata/annotations", "{checksum: x}")));
        Programs.Result unannotated =
                withInput(Json.text(asStatefulSet(steadySet("db", volume("logs")))), "plan", "-f", "-");
        assertThat(unannotated.exit()).isEqualTo(1);
        assertThat(unannotated.output()).contains("template.metadata.annotations[checksum]");
        assertError(withInput("", "resize", "db", "2Gi"), "data, logs", "--volume");
        plugin("resize", "db", "2Gi", "--volume", "logs");
        assertThat(db.capacities()).containsExactly("1Gi", "1Gi", "2Gi", "2Gi");
        assertThat(Json.parse(plugin("status", "db", "-o", "json")).path("kind").asText())
                .isEqualTo("StatefulSetChange");
        assertKept(db, pods);
    }

    @Test
    void needsNoClusterForHelpAndConvertAndSaysWhatIsWrongInOneLine() throws IOException {
        Path broken = Files.writeString(Programs.scratch("plugin").resolve("kubeconfig"), "not: [a kubeconfig");
        Function<List<String>, Programs.Result> run = arguments -> Programs.run(
                asStatefulSet(steadySet("db")) + "\n---\n{apiVersion: v1, kind: Service}",
                Stream.of(List.of("env", "KUBECONFIG=" + broken), OperatorProcess.program(), arguments)
                        .flatMap(List::stream)
                        .toArray(String[]::new));
        assertThat(run.apply(List.of()).orThrow()).startsWith("Usage: kubectl steadyset");
        assertThat(documents(run.apply(List.of("convert")).orThrow()))
                .containsExactly(steadySet("db"), yaml("{apiVersion: v1, kind: Service}"));
        assertThat(run.apply(List.of("completion")).orThrow()).contains("complete -F", "kubectl-steadyset", "--volume");
        assertThat(run.apply(List.of("__complete", "re")).orThrow().lines())
                .containsExactly("release", "resize", "restart", "resume");
        assertError(run.apply(List.of("status")), "kubeconfig");
        assertError(withInput("", "status", "--context", "elsewhere"), "no context elsewhere");
    }

    @Test
    void restartsASteadySetThatIsNamedAsKubectlWould() {
        var pods = running();
        JsonNode spec = db.resource().spec();
        assertThat(plugin("restart", "sset/db")).contains("Restarting db");
        Wait.until("both are new", () -> db.replacedSince(pods).size() == 2);
        plugin("wait", "statefulset.apps/db");
        assertThat(db.resource().spec()).isEqualTo(spec);
        assertThat(plugin("version")).startsWith("steadyset ");
        assertError(withInput("", "status", "deploy/db"), "sts/db");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void movesAHelmReleaseToASteadySetAndBack(int version) throws IOException {
        String helm = version == 3
                ? Tools.require("helm")
                : Tools.require("STEADYSET_TEST_HELM4", Optional.ofNullable(System.getenv("STEADYSET_TEST_HELM4")));
        Path folder = Programs.scratch("helm");
        Path program = Files.writeString(
                folder.resolve("kubectl-steadyset"),
                "#!/bin/sh\nexec '" + String.join("' '", OperatorProcess.program()) + "' \"$@\"\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        List<String> command =
                List.of("env", "HELM_DATA_HOME=" + folder, "PATH=" + folder + ":" + System.getenv("PATH"), helm);
        if (version == 4)
            Programs.run(
                            "",
                            Stream.concat(
                                            command.stream(),
                                            Stream.of("plugin", "install", "src/main/helm/post-renderer"))
                                    .toArray(String[]::new))
                    .orThrow();
        List<String> converting = version == 4
                ? List.of("--post-renderer", "steadyset")
                : List.of("--post-renderer", "kubectl-steadyset", "--post-renderer-args", "convert");
        Consumer<List<String>> upgrade = flags -> Programs.run(
                        "",
                        Stream.of(
                                        command,
                                        List.of(
                                                "upgrade",
                                                "--install",
                                                "db",
                                                "src/test/resources/chart",
                                                "--kubeconfig",
                                                CLUSTER.kubeconfig.toString(),
                                                "-n",
                                                db.namespace()),
                                        flags)
                                .flatMap(List::stream)
                                .toArray(String[]::new))
                .orThrow();
        upgrade.accept(List.of());
        db.kubectl("rollout", "restart", "statefulset/db");
        db.awaitSetSettled();
        var pods = db.identities();

        plugin("adopt", "db");
        upgrade.accept(converting);
        upgrade.accept(Stream.concat(converting.stream(), Stream.of("--set", "size=2Gi"))
                .toList());
        db.awaitReady();
        assertThat(db.capacities()).containsOnly("2Gi");

        plugin("release", "db");
        upgrade.accept(List.of("--set", "size=2Gi"));
        assertThat(db.names(Kind.STEADY_SET)).isEmpty();
        assertKept(db, pods);
    }

    @Test
    void releaseWaitsForASlowCreateAndLeavesNoMark() {
        try (ApiProxy proxy = new ApiProxy(CLUSTER);
                OperatorProcess operator = ownOperator(proxy.kubeconfig)) {
            createOwn(db, steadySet("db")).awaitReady();
            var pods = db.identities();
            AtomicBoolean creating = new AtomicBoolean();
            proxy.control(db, request -> {
                if (request.writes()
                        && !request.dryRun()
                        && request.path().endsWith("/statefulsets")
                        && !creating.getAndSet(true)) {
                    Wait.until("it is being released", () -> db.resource().terminating());
                    Instant late = db.resource().deleted().plusSeconds(4);
                    Wait.until("the plugin has waited", () -> Instant.now().isAfter(late));
                }
                return ApiProxy.Fate.PASS;
            });
            db.delete(Kind.STATEFUL_SET, "db", "Orphan");
            Wait.until("the create is in flight", creating::get);
            plugin("release", "db");
            assertKept(db, pods);
            assertThat(db.set().label(Keys.OWNER)).isEmpty();
            assertThat(operator.output()).doesNotContain("ERROR " + db.namespace() + "/");
        }
    }

    /** Stops a labelled set's recreate before the create, and returns its pods. */
    private static Map<String, Workload.Identity> leaveAbsentWithAPendingChange(Workload set, WriteGate gate) {
        ObjectNode manifest = asStatefulSet(steadySet(set.name(), replicas(1)));
        manifest.withObject("/metadata/labels").put(Keys.ENABLED, "true");
        set.apply(manifest);
        set.awaitSetSettled();
        var pods = set.identities();
        AtomicBoolean creating = new AtomicBoolean();
        gate.control(set, write -> {
            if (write.createsTheSet()) creating.set(true);
            return !write.createsTheSet();
        });
        set.kubectl(
                "annotate",
                "statefulset/" + set.name(),
                Keys.WANTED + "={\"id\":\"0123abcd\",\"spec\":{\"serviceName\":\"peers\"}}");
        Wait.until("the set is absent", creating::get);
        return pods;
    }

    @Test
    void releasesHalfWayAndUninstallsWithTheOperatorGoneAndPlansWithoutIt() {
        try (ControlPlane own = new ControlPlane()) {
            WriteGate gate = new WriteGate(own.cluster);
            db = Workload.inNewNamespace(own.cluster, "leaving", "db");
            Workload other = db.sibling("other");
            Workload absent = Workload.inNewNamespace(own.cluster, "absent", "db");
            Map<String, Workload.Identity> pods;
            Map<String, Workload.Identity> absentPods;
            try (OperatorProcess operator =
                    new OperatorProcess(own.cluster.operatorKubeconfig(), Map.of("STEADYSET_QUIET_PERIOD", "1s"))) {
                operator.awaitHealthy();
                absentPods = leaveAbsentWithAPendingChange(absent, gate);
                other.create(steadySet("other", retention("Delete", "Delete"))).awaitReady();
                pods = running();
                gate.control(db, write -> !write.createsTheSet());
                db.edit(serviceName("peers"))
                        .await(
                                "without a set",
                                status -> status.recreation != null
                                        && status.recreation.phase() == RecreationStatus.Phase.Creating);
            }
            var otherPods = other.identities();

            assertThat(plugin("release", "db", "--dry-run") + plugin("uninstall", "--dry-run"))
                    .contains("after finishing its recreate", "Would delete deployments/steadyset");
            assertThat(db.all(Kind.STEADY_SET)).hasSize(2).noneMatch(Stored::terminating);
            plugin("release", "db");
            assertThat(db.set().setSpec().serviceName()).isEqualTo("peers");
            assertThat(db.set().owners()).isEmpty();
            assertThat(db.set().setSpec().onDelete()).isFalse();

            // It is listed with the other one, and gone before its turn.
            Workload vanishing = db.sibling("vanishing").create(steadySet("vanishing"));
            CompletableFuture<Void> removal = CompletableFuture.runAsync(() -> {
                Wait.until(
                        "the other one is being released",
                        () -> other.find(Kind.STEADY_SET, "other")
                                .map(Stored::terminating)
                                .orElse(true));
                try {
                    vanishing.delete(Kind.STEADY_SET, "vanishing", "Background");
                } catch (ApiError e) {
                    // If this thread is late, the plugin has been there first.
                    if (e.code() != 404) throw e;
                }
                vanishing.awaitGone();
            });
            plugin("uninstall");
            removal.join();
            Wait.eventually(() -> assertThat(own.cluster
                            .kubectl("", "get", "-k", "src/main/kubernetes", "--ignore-not-found", "-o", "name")
                            .orThrow())
                    .isEmpty());
            assertKept(db, pods);
            assertKept(other, otherPods);
            assertKept(absent, absentPods);
            assertThat(absent.set().setSpec().serviceName()).isEqualTo("peers");
            assertThat(absent.set().annotation(Keys.WANTED)).isEmpty();

            ObjectNode labelled = steadySet(
                    "db", serviceName("peers"), size("2Gi"), with("/template/metadata/labels/version", "two"));
            assertThat(withInput(Json.text(labelled), "plan", "-f", "-").orThrow())
                    .contains("TakeOver", "InPlace");
            Programs.Result plain = withInput(Json.text(asStatefulSet(labelled)), "plan", "-f", "-");
            assertThat(plain.exit()).isEqualTo(2);
            assertThat(plain.output())
                    .contains(
                            "only a StatefulSetPolicy or a SteadySet", "Expand", "2 pods restart.", "has not opted in")
                    .doesNotContain("TakeOver");
        }
    }
}
