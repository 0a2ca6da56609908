package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Size;
import io.steadyset.testing.LoopbackTls;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.SimulatedKubelet;
import io.steadyset.testing.SimulatedNodes;
import io.steadyset.testing.SimulatedStorage;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kubelets' statistics are simulated; the operator asks for them over TLS as it would a real one. */
class AutoscalerIT extends Scenario {
    private SimulatedKubelet kubelet;

    @BeforeEach
    void addNode() {
        kubelet = new SimulatedKubelet(CLUSTER, db.namespace());
    }

    private Map<String, Workload.Identity> plain(
            Workload set, SimulatedKubelet node, int replicas, String storageClass) {
        set.apply(asStatefulSet(steadySet(set.name(), node.hosts(), replicas(replicas), storageClass(storageClass))));
        set.awaitSetSettled();
        Wait.until("the claims are bound", () -> set.claims().stream().allMatch(Claim::bound));
        IntStream.range(0, replicas).forEach(ordinal -> node.use(set, "data-" + set.name() + "-" + ordinal, 100));
        return set.identities();
    }

    /** Polls go on, and write nothing. */
    private void assertQuiet() {
        // An Event follows the status that the test has waited for.
        Wait.throughout(Duration.ofSeconds(2), () -> {});
        Wait.eventually(this::assertPollsWriteNothing);
        assertPollsWriteNothing();
    }

    private void assertPollsWriteNothing() {
        List<String> before = PLANE.audit.writes(db);
        int asked = kubelet.asked.get();
        Wait.until("it has asked again", () -> kubelet.asked.get() > asked + 3);
        assertThat(PLANE.audit.writes(db)).isNotEmpty().isEqualTo(before);
    }

    @Test
    void growsTheFullClaimOfAnotherOperatorsSetAndThenANewMember() {
        db.autoscale("maxSize: 10Gi, selector: {matchLabels: {tier: gold}}")
                .awaitAutoscaler("Settled", "No claim is selected");
        var pods = plain(db, kubelet, 1, "online");
        db.kubectl("create", "configmap", "owner");
        db.modify(
                Kind.STATEFUL_SET,
                "db",
                with("/metadata/labels", "{tier: gold}")
                        .andThen(with(
                                "/metadata/ownerReferences",
                                "[{apiVersion: v1, kind: ConfigMap, name: owner, controller: true, uid: "
                                        + db.find(Kind.CONFIG_MAP, "owner")
                                                .orElseThrow()
                                                .uid() + "}]")));
        LiveSet set = db.set();
        assertThat(db.awaitAutoscaler("Settled", "No claim has to grow").finalizers())
                .isEmpty();
        assertMetric(
                100 << 20,
                "steadyset_volume_used_bytes",
                "kind=\"StatefulSet\"",
                "statefulset=\"db\"",
                "claim=\"data-db-0\"");
        assertMetric(1, "steadyset_volume_growable");

        kubelet.use(db, "data-db-0", 900);
        db.awaitCapacities("2Gi");
        Wait.eventually(() -> assertThat(db.awaitAutoscaler("Settled")
                        .status()
                        .at("/growths/0/state")
                        .asText())
                .isEqualTo("Grown"));
        assertThat(db.set().spec()).isEqualTo(set.spec());
        assertThat(db.set().uid()).isEqualTo(set.uid());
        assertThat(db.events(Kind.AUTOSCALER))
                .containsExactly("Normal Growing: data-db-0 grows from 1Gi to 2Gi: 87% is used");
        assertThat(OPERATOR.scrape().sum("steadyset_volume_autoscale_total", "reason=\"Threshold\""))
                .isPositive();
        assertQuiet();

        db.kubectl("scale", "statefulset/db", "--replicas=3");
        db.awaitCapacities("2Gi", "2Gi", "2Gi");
        assertKept(db, pods);
    }

    @Test
    void aDeadKubeletHoldsUpOnlyItsOwnClaimsAndASelfSignedOneGetsNoTokenButAJob() {
        SimulatedKubelet dead = new SimulatedKubelet(CLUSTER, db.namespace() + "-dead");
        SimulatedKubelet unverified = SimulatedKubelet.selfSigned(CLUSTER, db.namespace() + "-self");
        dead.hangs = true;
        plain(db, kubelet, 1, "online");
        plain(db.sibling("dead"), dead, 1, "online");

        plain(db.sibling("self"), unverified, 1, "online");
        unverified.use(db, "data-self-0", 1000);
        dead.use(db, "data-dead-0", 1000);
        db.autoscale("maxSize: 10Gi");
        Wait.until("the dead one has been asked", () -> dead.asked.get() > 0);
        kubelet.use(db, "data-db-0", 900);
        db.awaitCapacities("2Gi", "1Gi", "1Gi");
        db.awaitAutoscaler("UsageUnknown", dead.node + " does not answer");
        Wait.eventually(() -> db.kubectl(
                "annotate",
                "--overwrite",
                db.kubectl("get", "pods", "-l", Keys.USAGE_PROBE, "-o", "name").strip(),
                SimulatedNodes.LOG + "=" + SimulatedKubelet.stats(1024, 1000)));
        db.awaitCapacities("2Gi", "1Gi", "2Gi");
        assertThat(unverified.asked).hasValue(0);
        assertThat(kubelet.asked.get()).isGreaterThan(dead.asked.get());

        dead.hangs = false;
        db.awaitCapacities("2Gi", "2Gi", "2Gi");
        db.delete(Kind.AUTOSCALER, "db", "Background");
        Wait.eventually(() -> assertThat(db.names(Kind.JOB)).isEmpty());
    }

    @Test
    void aKubeletGetsATokenThatReadsStatisticsAndNothingElse() {
        plain(db, kubelet, 1, "online");
        db.autoscale("maxSize: 10Gi").awaitAutoscaler("Settled", "No claim has to grow");
        Function<String, Set<String>> rights =
                token -> Set.copyOf(db.kubectl("auth", "can-i", "--list", "--no-headers", "--token=" + token)
                        .replaceAll(" +", " ")
                        .lines()
                        .toList());
        Set<String> anyones =
                rights.apply(db.kubectl("create", "token", "default").strip());
        assertThat(kubelet.tokens)
                .isNotEmpty()
                .allSatisfy(header -> assertThat(rights.apply(header.replace("Bearer ", "")).stream()
                                .filter(right -> !anyones.contains(right)))
                        .containsExactly("nodes/stats [] [] [get]"));
    }

    @Test
    void trustsTheKubeletsCaThatOpenShiftPublishes() {
        SimulatedKubelet signed = SimulatedKubelet.selfSigned(CLUSTER, db.namespace() + "-own");
        Workload.inNewNamespace(CLUSTER, "openshift-config-managed", "")
                .kubectl(
                        "create",
                        "configmap",
                        "kubelet-serving-ca",
                        "--from-literal=ca-bundle.crt=" + signed.certificate());
        plain(db, signed, 1, "online");
        signed.use(db, "data-db-0", 900);
        try (OperatorProcess operator = ownOperator()) {
            db.autoscale("db", "maxSize: 10Gi", OWN_OPERATOR + ": " + db.namespace())
                    .awaitCapacities("2Gi");
            assertThat(db.names(Kind.JOB)).as(operator.output()).isEmpty();
        }
    }

    @Test
    void warnsOfASelectorThatMatchesOnlyThePods() {
        plain(db, kubelet, 1, "online");
        db.autoscale("maxSize: 10Gi, selector: {matchLabels: {app: db}}")
                .awaitAutoscaler("NothingSelected", "the pods of StatefulSet db");
        Wait.eventually(() -> assertThat(db.events(Kind.AUTOSCALER))
                .singleElement()
                .asString()
                .startsWith("Warning NothingSelected"));
        db.kubectl("label", "statefulset/db", "app=db");
        db.awaitAutoscaler("Settled", "No claim has to grow");

        plain(db.sibling("other"), kubelet, 1, "online");
        db.modify(Kind.AUTOSCALER, "db", with("/spec/selector", "{matchExpressions: [{key: app, operator: Exists}]}"));
        db.awaitAutoscaler("NothingSelected", "the pods of StatefulSet other");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aJobMeasuresASmallVolumeWhoseKubeletMeasuresSeldom(boolean everMeasured) {
        plain(db, kubelet, 2, "online");
        db.kubectl(
                "patch", "pvc/data-db-1", "-p", "{\"spec\": {\"resources\": {\"requests\": {\"storage\": \"5Gi\"}}}}");
        db.awaitCapacities("1Gi", "5Gi");
        Instant measured = Instant.now().plusSeconds(1);
        kubelet.report(
                db,
                "data-db-0",
                () -> everMeasured
                        ? SimulatedKubelet.stats(1024, 100)
                                .put("time", measured.minusSeconds(60).toString())
                        : Json.object());
        kubelet.report(db, "data-db-1", () -> SimulatedKubelet.stats(5120, 100).put("time", measured.toString()));
        db.autoscale("maxSize: 10Gi");
        Wait.eventually(() -> db.kubectl(
                "annotate",
                "--overwrite",
                db.kubectl("get", "pods", "-l", Keys.USAGE_PROBE, "-o", "name").strip(),
                SimulatedNodes.LOG + "=" + SimulatedKubelet.stats(1024, 1000)));
        db.awaitCapacities("2Gi", "5Gi");
        assertThat(db.names(Kind.JOB)).hasSize(1);
    }

    @Test
    void asksForTheSmallestStepWhenTheDriverCannotGiveTheWholeOne() {
        plain(db, kubelet, 1, "failing");
        db.autoscale("maxSize: 20Gi").awaitAutoscaler("Settled", "No claim has to grow");
        Instant began = Instant.now();
        kubelet.report(
                db,
                "data-db-0",
                () -> SimulatedKubelet.stats(
                        1024,
                        Math.min(
                                800,
                                100
                                        + 12
                                                * Duration.between(began, Instant.now())
                                                        .toSeconds())));
        Wait.until(
                "it asks for more than the driver gives",
                () -> Size.of("5Gi").below(db.claim("data-db-0").request()));
        db.awaitCapacities("2Gi");
        Wait.eventually(() -> assertThat(db.events(Kind.AUTOSCALER))
                .anyMatch(event -> event.startsWith("Warning GrowthLowered") && event.contains("no room")));
    }

    @Test
    void asksPrometheusForEachNameByItself() throws IOException {
        plain(db, kubelet, 1, "online");
        Pattern exact =
                Pattern.compile("query=(kubelet_volume_stats_(\\w+))\\{namespace=\"" + db.namespace() + "\"}\\[300s]");
        long scraped = Instant.now().getEpochSecond() + 5;
        com.sun.net.httpserver.HttpServer server = com.sun.net.httpserver.HttpServer.create(
                new java.net.InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            Matcher query = exact.matcher(exchange.getRequestURI().getQuery());
            if (!query.matches()) LoopbackTls.reply(exchange, 400, "unsupported matchtype");
            else
                LoopbackTls.reply(
                        exchange,
                        200,
                        Json.text(yaml(
                                "data: {result: [{metric: {__name__: %s, namespace: %s, persistentvolumeclaim: data-db-0}, values: [[%d, '%d']]}]}"
                                        .formatted(
                                                query.group(1),
                                                db.namespace(),
                                                scraped,
                                                Map.of("capacity_bytes", 1L << 30, "used_bytes", 900L << 20)
                                                        .getOrDefault(query.group(2), 0L)))));
        });
        server.start();
        try (OperatorProcess operator = ownOperator(
                CLUSTER.operatorKubeconfig(),
                Map.of(
                        "STEADYSET_PROMETHEUS_URL",
                        "http://127.0.0.1:" + server.getAddress().getPort()))) {
            db.autoscale("db", "maxSize: 10Gi", OWN_OPERATOR + ": " + db.namespace())
                    .awaitCapacities("2Gi");
            assertThat(kubelet.asked).as(operator.output()).hasValue(0);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aNewProcessRepeatsNoGrowthWhileTheKubeletStillReportsTheOldFileSystem() {
        plain(db, kubelet, 1, "online");
        kubelet.report(db, "data-db-0", () -> SimulatedKubelet.stats(1024, 1000));
        try (OperatorProcess operator = ownOperator()) {
            justBefore(
                    write -> write.object()
                            .at("/spec/resources/requests/storage")
                            .asText()
                            .equals("2Gi"),
                    operator::close);
            db.autoscale("db", "maxSize: 10Gi, cooldown: 0s", OWN_OPERATOR + ": " + db.namespace());
            Wait.until("it is killed", () -> !operator.handle().isAlive());
            operator.start();
            db.awaitCapacities("2Gi");
            db.awaitAutoscaler("Growing", "data-db-0");
            operator.close();
            operator.start();
            int asked = kubelet.asked.get();
            Wait.until("the next process has asked", () -> kubelet.asked.get() > asked + 3);
            assertThat(db.requests()).containsExactly("2Gi");

            kubelet.use(db, "data-db-0", 1900);
            db.awaitCapacities("3Gi");
        }
    }

    @Test
    void saysWhatKeepsAClaimFromGrowingAndGoesOnOnceThatHasGone() {
        plain(db, kubelet, 1, "online");
        db.kubectl("create", "quota", "room", "--hard=requests.storage=1Gi");
        Wait.until(
                "the quota counts",
                () -> db.find(Kind.QUOTA, "room").orElseThrow().status().has("used"));
        kubelet.use(db, "data-db-0", 1020);
        db.autoscale("maxSize: 1200Mi, cooldown: 0s, mode: Recommend")
                .awaitAutoscaler("Settled", "Recommended: data-db-0 to 1200Mi");
        assertMetric(0, "steadyset_volume_growable");
        Wait.until("it has said so", () -> !db.events(Kind.AUTOSCALER).isEmpty());
        assertQuiet();
        assertThat(db.events(Kind.AUTOSCALER)).singleElement().asString().startsWith("Warning GrowthRecommended");

        db.modify(Kind.AUTOSCALER, "db", with("/spec/mode", "Grow"));
        db.awaitAutoscaler("QuotaExceeded", "room");
        assertMetric(0, "steadyset_volume_growable");
        db.kubectl("delete", "quota", "room");
        db.awaitAutoscaler("MaxSizeReached", "data-db-0", "1200Mi");
        assertThat(db.requests()).containsExactly("1200Mi");
        assertQuiet();

        Workload second = db.sibling("second");
        second.autoscale("maxSize: 10Gi, cooldown: 0s").awaitAutoscaler("Overlap", "VolumeAutoscaler db");
        assertThat(db.requests()).containsExactly("1200Mi");
        db.delete(Kind.AUTOSCALER, "db", "Background");
        db.awaitCapacities("3Gi");
    }

    @Test
    void leavesAloneAFixedClassADirectoryAndStaleUsage() {
        plain(db, kubelet, 2, "online");
        plain(db.sibling("fixed"), kubelet, 1, "fixed");
        kubelet.report(db, "data-db-0", () -> SimulatedKubelet.stats(500_000, 490_000));
        kubelet.report(
                db,
                "data-db-1",
                () -> SimulatedKubelet.stats(1024, 1000)
                        .put("time", Instant.now().minusSeconds(600).toString()));
        kubelet.use(db, "data-fixed-0", 1000);
        db.autoscale("maxSize: 10Gi")
                .awaitAutoscaler(
                        "ExpansionNotSupported",
                        "data-fixed-0",
                        "data-db-0 reports the whole disk",
                        "data-db-1 was not measured within");
        assertQuiet();
        assertThat(db.requests()).containsOnly("1Gi");
        assertThat(OPERATOR.scrape().series("steadyset_volume_used_bytes", db.namespace()))
                .singleElement()
                .asString()
                .contains("data-fixed-0");
    }

    @Test
    void aSteadySetNeitherTakesAGrowthBackNorWarnsOfIt() {
        var pods = running(kubelet.hosts(), replicas(1), storageClass("held"));
        kubelet.use(db, "data-db-0", 900);
        db.autoscale("maxSize: 10Gi").awaitAutoscaler("Growing");
        // The template reaches the size that the autoscaler has
        // asked for, and is reverted before the driver has given it.
        db.edit(size("2Gi"))
                .await(
                        "recreated",
                        status -> status.recreation == null
                                && db.set()
                                        .setSpec()
                                        .claimTemplates()
                                        .get(0)
                                        .request()
                                        .text()
                                        .equals("2Gi"));
        db.edit(size("1Gi")).awaitReady();
        assertThat(db.requests()).containsExactly("2Gi");
        SimulatedStorage.RELEASED.add(db.namespace());
        db.awaitAutoscaler("Settled");
        db.edit(serviceName("peers")).awaitReady();

        assertThat(db.capacities()).containsExactly("2Gi");
        assertThat(db.condition("ClaimsOversized").isTrue()).isFalse();
        assertThat(db.events()).noneMatch(event -> event.startsWith("Warning"));
        assertMetric(900 << 20, "steadyset_volume_used_bytes");
        assertMetric(1, "steadyset_volume_growable", "kind=\"SteadySet\"");
        assertKept(db, pods);
    }

    @Test
    void aLabelledSetHasItsGaugesWithNoAutoscalerAndItsNamespaceCountsFromZero() {
        plain(db, kubelet, 2, "online");
        assertMetric(0, "steadyset_namespace_pod_restarts_avoided_total");
        assertThat(kubelet.asked).hasValue(0);
        db.kubectl("label", "statefulset/db", Keys.ENABLED + "=true");
        assertMetric(200 << 20, "steadyset_volume_used_bytes", "statefulset=\"db\"");
        assertMetric(2L << 30, "steadyset_volume_capacity_bytes", "statefulset=\"db\"");

        kubelet.use(db, "data-db-0", 900);
        db.autoscale("maxSize: 10Gi").awaitCapacities("2Gi", "1Gi");
        db.createChange("rename", yaml("patch: {serviceName: peers}"));
        assertThat(db.awaitChange("rename", "Complete").condition("ClaimsOversized"))
                .isEmpty();
        db.kubectl("delete", "statefulsetchange", "rename");
        assertMetric(2, "steadyset_namespace_pod_restarts_avoided_total");
        assertMetric(3L << 30, "steadyset_volume_capacity_bytes", "statefulset=\"db\"");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "usedPercent: 80 | maxSize: Required",
                "maxSize: '500' | with a unit",
                "maxSize: 1Gi, horizon: 1d | horizon",
                "maxSize: 1Gi, usedPercent: 100 | usedPercent"
            })
    void refusesASpecThatMakesNoSense(String spec, String words) {
        assertThatThrownBy(() -> db.autoscale(spec)).hasMessageContaining(words);
    }
}
