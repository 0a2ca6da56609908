package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Write;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.LoopbackTls;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No pod is stopped whose successor would be refused, and none is kept that needs one. */
class SuccessorIT extends Scenario {
    private void limit(String kind, String spec) {
        db.apply(yaml("{apiVersion: v1, kind: " + kind + ", metadata: {name: limit}, spec: " + spec + "}"));
        if (kind.equals("ResourceQuota"))
            Wait.eventually(() -> assertThat(
                            db.find(Kind.QUOTA, "limit").orElseThrow().status().path("hard"))
                    .isEqualTo(yaml(spec).path("hard")));
    }

    @Test
    void cpuPastALimitRangeStallsWithThePodsRunning() {
        limit("LimitRange", "{limits: [{type: Container, max: {cpu: '1'}}]}");
        var pods =
                running(with("/template/spec/containers/0/resources", "{limits: {cpu: 500m}, requests: {cpu: 100m}}"));
        assertThat(db.edit(with("/template/spec/containers/0/resources/limits/cpu", "'2'"), replicas(3))
                        .awaitStalled(Reason.PodsCannotBeCreated))
                .contains("left running", "maximum cpu");
        db.await("scaled", status -> status.readyReplicas == 3);
        assertKept(db, pods);
    }

    @Test
    void aQuotaMustHaveRoomForEveryNewPodAndForNoExtraOne() {
        limit("ResourceQuota", "{hard: {pods: '2', requests.cpu: 300m}}");
        var pods = running(cpu("100m"));
        assertThat(db.edit(cpu("200m"), image("app:2")).awaitStalled(Reason.QuotaExceeded))
                .contains("requests.cpu");
        assertKept(db, pods);
        limit("ResourceQuota", "{hard: {pods: '2', requests.cpu: 400m}}");
        db.awaitReady();
        assertThat(db.replacedSince(pods)).hasSize(2);
    }

    @Test
    void aResizeThatAQuotaAdmitsForOnePodCostsNone() {
        assumeTrue(Kubernetes.resizesPods());
        limit("ResourceQuota", "{hard: {requests.cpu: 300m}}");
        var pods = running(cpu("100m"));
        db.edit(cpu("200m")).awaitStalled(Reason.QuotaExceeded);
        assertThat(db.set().spec().toString()).doesNotContain("200m");
        db.edit(cpu("100m")).awaitReady();
        db.edit(cpu("200m")).awaitStalled(Reason.QuotaExceeded);
        limit("ResourceQuota", "{hard: {requests.cpu: 400m}}");
        db.awaitReady();
        assertThat(db.pods()).allMatch(pod -> pod.spec().toString().contains("200m"));
        assertKept(db, pods);
    }

    @Test
    void aQuotaThatIsRaisedBetweenTheCheckOfTheResizeAndThatOfTheSuccessorsCostsNone() {
        assumeTrue(Kubernetes.resizesPods());
        limit("ResourceQuota", "{hard: {requests.cpu: 300m}}");
        try (ApiProxy proxy = new ApiProxy(CLUSTER);
                OperatorProcess operator = ownOperator(proxy.kubeconfig)) {
            createOwn(db, steadySet("db", cpu("100m"))).awaitReady();
            var pods = db.identities();
            AtomicInteger reads = new AtomicInteger();
            proxy.control(db, request -> {
                if (request.path().endsWith("/resourcequotas") && reads.incrementAndGet() == 2)
                    CompletableFuture.runAsync(() -> limit("ResourceQuota", "{hard: {requests.cpu: 400m}}"))
                            .join();
                return ApiProxy.Fate.PASS;
            });
            db.edit(cpu("200m")).awaitReady();
            assertThat(db.pods()).allMatch(pod -> pod.spec().toString().contains("200m"));
            assertKept(db, pods);
            assertThat(operator.output()).doesNotContain("ERROR " + db.namespace() + "/");
        }
    }

    @Test
    void revertingAResizeSparesThePodThatRefusedIt() {
        assumeTrue(Kubernetes.resizesPods());
        var pods = running(cpu("100m"), with("/restarts", "{policy: Manual}"));
        deny(
                "UPDATE",
                "pods/resize",
                "object.metadata.name == 'db-0'",
                () -> CLUSTER.api.dryRun().write(new Write.Resized(db.pods().get(0), Json.object())));
        db.edit(cpu("200m")).awaitPhase(Status.Phase.AwaitingApproval);
        db.edit(cpu("100m")).awaitReady();
        assertThat(db.pods())
                .allMatch(pod -> pod.annotation(Keys.RESIZE_REFUSED).isEmpty());
        assertKept(db, pods);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneRefusedResizeCostsAtMostThatPod(boolean passes) {
        assumeTrue(Kubernetes.resizesPods());
        var pods = running(cpu("100m"));
        Runnable allow = deny(
                "UPDATE",
                "pods/resize",
                "object.metadata.name == 'db-0'",
                () -> CLUSTER.api.dryRun().write(new Write.Resized(db.pods().get(0), Json.object())));
        // The refusal is waited out for 20 s, which lifting it may take here.
        if (passes)
            justBefore(
                    write -> write.is("UPDATE", "statefulsets"),
                    () -> db.mergeStatus(
                            Kind.STEADY_SET,
                            "db",
                            "rollout: {startedAt: '" + Instant.now().plusSeconds(3600) + "'}"));
        db.edit(cpu("200m"));
        Wait.until(
                "the other pod is resized",
                () -> db.pods().get(1).spec().toString().contains("200m"));
        if (passes) allow.run();
        db.awaitReady();
        assertThat(db.replacedSince(pods)).isEqualTo(passes ? List.of() : List.of("db-0"));
    }

    @Test
    void spellingOutWhatALimitRangeGaveRestartsNothing() {
        limit("LimitRange", "{limits: [{type: Container, default: {cpu: 200m}, defaultRequest: {cpu: 100m}}]}");
        var pods = running();
        db.edit(with("/template/spec/containers/0/resources", "{limits: {cpu: 200m}, requests: {cpu: 100m}}"))
                .awaitReady();
        assertKept(db, pods);
    }

    @Test
    void claimsGrowThoughAQuotaHasNoRoomForTheRecreate() {
        var pods = running();
        limit("ResourceQuota", "{hard: {count/statefulsets.apps: '1'}}");
        db.edit(size("2Gi")).awaitStalled(Reason.QuotaExceeded);
        Wait.eventually(() -> assertThat(db.capacities()).containsOnly("2Gi"));
        limit("ResourceQuota", "{hard: {count/statefulsets.apps: '2'}}");
        db.awaitReady();
        assertKept(db, pods);
    }

    @Test
    void aLabelThatSwitchesAnInjectorOnRestartsThePods() {
        LoopbackTls server = LoopbackTls.serve(Programs.scratch("injector").resolve("key.p12"), exchange -> {
            ObjectNode review =
                    (ObjectNode) Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            String patch =
                    "[{\"op\": \"add\", \"path\": \"/spec/containers/-\", \"value\": {\"name\": \"proxy\", \"image\": \"proxy:1\"}}]";
            review.putObject("response")
                    .put("uid", review.remove("request").path("uid").asText())
                    .put("allowed", true)
                    .put("patchType", "JSONPatch")
                    .put("patch", patch.getBytes(StandardCharsets.UTF_8));
            LoopbackTls.reply(exchange, 200, Json.text(review));
        });
        CLUSTER.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: pod-injector}
                webhooks:
                  - name: pods.test.steadyset.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    timeoutSeconds: 30
                    objectSelector: {matchLabels: {mesh: "yes"}}
                    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
                    clientConfig: {url: "https://127.0.0.1:%d/", caBundle: %s}
                """.formatted(
                        server.port(),
                        Base64.getEncoder().encodeToString(server.certificate().getBytes(StandardCharsets.UTF_8))));
        Wait.eventually(() -> assertThat(
                        db.kubectl("run", "probe", "--image=a", "--labels=mesh=yes", "--dry-run=server", "-o=json"))
                .contains("proxy:1"));
        running();
        assertThat(db.edit(with("/template/metadata/labels/mesh", "'yes'"))
                        .awaitReady()
                        .plan
                        .restarts())
                .isEqualTo(2);
        assertThat(db.pods()).allMatch(pod -> pod.spec().toString().contains("proxy:1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"requests.storage: 3Gi", "persistentvolumeclaims: '2'"})
    void aQuotaMustHaveRoomForEveryNewClaim(String hard) {
        var pods = running();
        limit("ResourceQuota", "{hard: {" + hard + "}}");
        String uid = db.set().uid();
        db.edit(volume("queue")).awaitStalled(Reason.QuotaExceeded);
        assertKept(db, pods);
        assertThat(db.set().uid()).isEqualTo(uid);
        limit("ResourceQuota", "{hard: {requests.storage: 4Gi}}");
        db.awaitReady();
        assertThat(db.claims()).hasSize(4);
    }

    @Test
    void aPodBelowThePartitionComesBackAsItWasWhileTheOthersArePatched() {
        running(with("/updateStrategy", "{rollingUpdate: {partition: 1}}"));
        var pods = db.identities();
        justBefore(write -> write.is("UPDATE", "pods"), () -> {
            db.delete(Kind.POD, "db-0", "Background");
            Wait.until(
                    "it is back",
                    () -> !db.identities()
                            .get("db-0")
                            .uid()
                            .equals(pods.get("db-0").uid()));
        });
        db.edit(with("/template/metadata/labels/version", "two")).awaitReady();
        assertThat(db.pods()).extracting(pod -> pod.label("version")).containsExactly("", "two");
        assertThat(db.replacedSince(pods)).containsExactly("db-0");
        assertThat(db.set().setSpec().partition()).isEqualTo(1);
    }

    @Test
    void keepsTheUsersPartitionWhateverOrderIsAskedFor() {
        running(
                replicas(3),
                with("/updateStrategy", "{rollingUpdate: {partition: 1}}"),
                with("/restarts/lastPods", "{matchLabels: {role: primary}}"));
        List<String> strategies = new CopyOnWriteArrayList<>();
        GATE.control(
                db,
                write -> !write.is("UPDATE", "statefulsets")
                        || strategies.add(
                                write.object().at("/spec/updateStrategy/type").asText()));
        db.edit(image("app:2")).awaitReady();
        assertThat(strategies).containsOnly("RollingUpdate");
        assertThat(db.pods())
                .extracting(pod -> pod.spec().at("/containers/0/image").asText())
                .containsExactly("app:1", "app:2", "app:2");
    }
}
