package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import io.steadyset.webhook.Certificates;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookIT extends Scenario {
    private static LocalWebhook webhook;

    @BeforeAll
    static void start() {
        webhook = LocalWebhook.start(
                CLUSTER,
                Map.of(
                        "STEADYSET_SELECTOR",
                        OWN_OPERATOR + "=webhook",
                        "STEADYSET_QUIET_PERIOD",
                        "2s",
                        "STEADYSET_KEEP_CHANGES",
                        "10s"));
    }

    /** Last, because these would disturb the other tests. */
    @AfterAll
    static void servesANewCertificateAndIsIgnoredWhenDown() {
        Workload db = workload("down");
        LocalWebhook.cover(db);
        String bundle = trusted("steadyset-webhook");
        CLUSTER.kubectl("", "delete", "secret", "-n", "steadyset-system", "steadyset-webhook")
                .orThrow();
        Wait.until(
                "there is a new certificate",
                () -> !trusted("steadyset-webhook").equals(bundle));
        db.awaitWebhook();

        webhook.operator().close();
        db.apply(labelled());
        db.apply(labelled(replicas(1)));
        assertThat(db.tryKubectl(Json.text(labelled(size("2Gi"))), "apply", "-f", "-")
                        .output())
                .contains("updates to statefulset spec for fields other than");
        db.kubectl("delete", "statefulset/db", "--cascade=orphan", Wait.TIMEOUT);
    }

    @BeforeEach
    void cover() {
        LocalWebhook.cover(db);
    }

    @SafeVarargs
    private static ObjectNode ours(Consumer<ObjectNode>... edits) {
        ObjectNode manifest = steadySet("db", edits);
        manifest.withObject("/metadata/labels").put(OWN_OPERATOR, "webhook");
        return manifest;
    }

    @SafeVarargs
    private static ObjectNode labelled(Consumer<ObjectNode>... edits) {
        ObjectNode manifest = asStatefulSet(ours(edits));
        manifest.withObject("/metadata/labels").put(Keys.ENABLED, "true");
        return manifest;
    }

    private Programs.Result apply(ObjectNode manifest, String... flags) {
        return db.tryKubectl(
                Json.text(manifest),
                Stream.concat(Stream.of("apply", "-f", "-"), Stream.of(flags)).toArray(String[]::new));
    }

    private void awaitTemplateSize(String size) {
        Wait.eventually(() -> assertThat(
                        db.set().setSpec().claimTemplates().get(0).request().text())
                .isEqualTo(size));
    }

    private void awaitCleanedUp() {
        Wait.until(
                "the pending change and its StatefulSetChange have gone",
                () -> db.set().annotation(Keys.WANTED).isEmpty()
                        && db.names(Kind.CHANGE).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"--server-side=false", "--server-side=true"})
    void growsWhenTheLabelComesWithTheSizeAndTakesARollback(String how) {
        apply(asStatefulSet(ours()), how).orThrow();
        db.awaitSetSettled();
        var pods = db.identities();
        assertThat(apply(labelled(size("2Gi")), how).orThrow())
                .contains("Warning: SteadySet applies volumeClaimTemplates");
        awaitTemplateSize("2Gi");
        Wait.until("it is done", () -> db.set().annotation(Keys.WANTED).isEmpty());

        apply(labelled(size("1Gi"), app("b")), how).orThrow();
        awaitCleanedUp();
        assertThat(db.set().setSpec().claimTemplates().get(0).request().text()).isEqualTo("1Gi");
        assertThat(db.capacities()).containsOnly("2Gi");
        assertThat(db.pods()).allMatch(pod -> pod.label("app").equals("b"));
        assertThat(apply(labelled(app("b"), replicas(3)), how).orThrow()).doesNotContain("Warning");
        assertKept(db, pods);
    }

    @Test
    void aDryRunHasNoEffect() {
        runningPlain(labelled());
        String version = db.set().resourceVersion();
        assertThat(apply(labelled(size("2Gi")), "--dry-run=server").orThrow()).contains("Warning");
        assertThat(db.tryKubectl(Json.text(labelled(size("2Gi"))), "diff", "-f", "-")
                        .exit())
                .isEqualTo(1);
        Wait.throughout(
                Duration.ofSeconds(2), () -> assertThat(db.names(Kind.CHANGE)).isEmpty());
        assertThat(db.set().resourceVersion()).isEqualTo(version);
        assertThat(db.requests()).containsOnly("1Gi");
    }

    @Test
    void aWaitingChangeShowsOnTheSetAndOnlyItsWriterWithdrawsIt() {
        var pods = runningPlain(labelled());
        db.kubectl("annotate", "statefulset/db", Keys.RESTARTS + "=Manual");
        assertThat(apply(labelled(volume("queue"))).orThrow())
                .contains("This restarts db-0, db-1", "waits for approval");
        Wait.eventually(() -> assertThat(db.kubectl("events", "--for=statefulset/db"))
                .contains("AwaitingApproval", "kubectl annotate stschange db-"));
        db.kubectl("annotate", "statefulset/db", "someone=else");
        assertThat(db.set().annotation(Keys.WANTED)).contains("queue");
        assertThat(db.set().spec().toString()).doesNotContain("queue");

        apply(labelled()).orThrow();
        awaitCleanedUp();
        assertKept(db, pods);
    }

    @Test
    void aFailedChangeStaysWithAnEventOnTheSet() {
        runningPlain(labelled(replicas(1), storageClass("failing")));
        apply(labelled(replicas(1), storageClass("failing"), size("9Gi"))).orThrow();
        Wait.eventually(
                () -> assertThat(db.kubectl("events", "--for=statefulset/db")).contains("ExpansionFailed"));
        String failed = db.awaitChange(db.names(Kind.CHANGE).get(0), "Failed").name();
        String lower = Kubernetes.lowersRequests() ? "2Gi" : "1Gi";
        apply(labelled(replicas(1), storageClass("failing"), size(lower))).orThrow();
        awaitTemplateSize(lower);
        Wait.until(
                "only the failed one is left",
                () -> db.capacities().equals(List.of(lower))
                        && db.names(Kind.CHANGE).equals(List.of(failed)));
    }

    @Test
    void turnsAwayAnotherWritersCreateAndKeepsItsHold() {
        var pods = runningPlain(labelled());
        List<String> answers = new CopyOnWriteArrayList<>();
        GATE.control(db, write -> {
            if (write.createsTheSet()
                    || (write.is("UPDATE", "statefulsets")
                            && write.object().at("/metadata/annotations").has(Keys.REPLACES)
                            && answers.size() == 1)) {
                answers.add(apply(labelled(serviceName("peers"), with("/updateStrategy", "{type: RollingUpdate}")))
                        .output());
            }
            return true;
        });
        apply(labelled(serviceName("peers"))).orThrow();
        awaitCleanedUp();
        assertThat(answers).hasSize(2);
        assertThat(answers.get(0)).contains("being recreated around its pods");
        assertThat(answers.get(1)).contains("stays OnDelete");
        assertKept(db, pods);
    }

    @Test
    void refusesWhatIsBoundToFailOnALabelledSetAndInAChange() {
        runningPlain(labelled(replicas(1), storageClass("fixed")));
        assertThat(apply(labelled(replicas(1), storageClass("absent"))).output())
                .contains("denied", "no StorageClass absent");
        assertThat(apply(labelled(
                                replicas(1),
                                storageClass("fixed"),
                                with("/volumeClaimTemplates/0/spec/volumeMode", "Block")))
                        .output())
                .contains("denied", "Go back to Filesystem");
        assertThat(apply(StatefulSetChange.of(db.set(), "one", yaml("storage: {data: 2Gi}"))
                                .json())
                        .output())
                .contains("denied", "StorageClass fixed cannot expand data-db-0");
        assertThat(db.names(Kind.CHANGE)).isEmpty();
    }

    @Test
    void refusesAFaultInASteadySetButNoEditThatLeavesItAlone() {
        var block = with("/volumeClaimTemplates/0/spec/volumeMode", "Block");
        assertThat(apply(ours(with("/template/spec/contaners", "[]"))).output()).contains("denied", "contaners");
        apply(ours()).orThrow();
        db.awaitReady();
        assertThat(apply(ours(block)).output()).contains("denied", "volumeMode");
        assertThat(apply(ours(image("app:2")), "--dry-run=server").orThrow())
                .contains("Warning: This restarts db-0, db-1 for template.spec.containers[app].image");

        db.kubectl("label", "namespace", db.namespace(), "webhook-");
        Wait.eventually(() -> apply(ours(block)).orThrow());
        LocalWebhook.cover(db);
        assertThat(apply(ours(block, replicas(1))).orThrow()).contains("Warning", "volumeMode");
        db.awaitStalled(Reason.ClaimFieldImmutable);
        db.deleteAndWait("Foreground");
    }

    @Test
    void replicasShareACertificateAndServeANewOneOnlyOnceItIsTrusted() throws Exception {
        ObjectNode configuration =
                CLUSTER.api.get(Kind.WEBHOOK, "", "steadyset-webhook").orElseThrow();
        configuration.putObject("metadata").put("name", db.namespace());
        configuration
                .path("webhooks")
                .forEach(each -> with("/namespaceSelector", "{matchLabels: {never: 'yes'}}")
                        .accept((ObjectNode) each));
        CLUSTER.api.create(Kind.WEBHOOK, configuration);
        Supplier<Certificates> replica = () ->
                new Certificates(CLUSTER.api, db.namespace(), db.namespace(), Path.of("absent"), Duration.ofDays(90));
        Instant start = Instant.parse("2030-01-01T00:00:00Z");

        Set<String> served = new HashSet<>();
        for (long minutes :
                List.of(0L, 59L * 1440, 61L * 1440, 61L * 1440 + 2, 122L * 1440, 122L * 1440 + 2, 400L * 1440)) {
            Instant now = start.plusSeconds(60 * minutes);
            String before = trusted(db.namespace());
            // Two at once, so that one meets the other's writes.
            FutureTask<String> other =
                    new FutureTask<>(() -> replica.get().current(now).certificate());
            new Thread(other).start();
            String certificate = replica.get().current(now).certificate();
            assertThat(other.get()).isEqualTo(certificate);
            assertThat(replica.get().current(now).certificate()).isEqualTo(certificate);
            assertThat(trusted(db.namespace())).contains(certificate);
            if (minutes > 0 && minutes < 400L * 1440) assertThat(before).contains(certificate);
            var parsed = (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(certificate.getBytes(StandardCharsets.UTF_8)));
            parsed.checkValidity(java.util.Date.from(now));
            served.add(certificate);
        }
        assertThat(served).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--server-side=false", "--server-side=true"})
    void keepsRemovalsAndOrderThroughASecondApply(String how) {
        apply(labelled(volume("logs")), how).orThrow();
        db.awaitSetSettled();
        var pods = db.identities();
        ObjectNode next = labelled(
                volume("logs"),
                with("/podManagementPolicy", "null"),
                with("/selector/matchLabels", "{name: x}"),
                with("/template/metadata/labels", "{name: x}"),
                spec -> spec.withArray("/volumeClaimTemplates")
                        .add(spec.withArray("/volumeClaimTemplates").remove(0)));
        justBefore(
                write -> write.is("CREATE", "statefulsetchanges"),
                () -> apply(next, how).orThrow());
        apply(next, how).orThrow();
        awaitCleanedUp();
        assertThat(db.set().setSpec().ordered()).isTrue();
        assertThat(db.set().setSpec().podLabels())
                .isEqualTo(db.set().setSpec().selector().matchLabels())
                .isEqualTo(Map.of("name", "x"));
        assertThat(apply(next, how).orThrow()).doesNotContain("Warning");
        assertKept(db, pods);
    }

    @Test
    void aRollbackEndsAChangeThatTheDriverNeverFinishes() {
        runningPlain(labelled(replicas(1), storageClass("held")));
        apply(labelled(replicas(1), storageClass("held"), size("9Gi"))).orThrow();
        awaitTemplateSize("9Gi");
        Wait.until(
                "the recreate is over", () -> db.set().annotation(Keys.REPLACES).isEmpty());
        apply(labelled(replicas(1), storageClass("held"))).orThrow();
        awaitCleanedUp();
        assertThat(db.requests()).containsExactly(Kubernetes.lowersRequests() ? "1073741825" : "9Gi");
    }

    private static String trusted(String configuration) {
        String bundle = CLUSTER.api
                .get(Kind.WEBHOOK, "", configuration)
                .orElseThrow()
                .at("/webhooks/1/clientConfig/caBundle")
                .asText();
        return new String(Base64.getDecoder().decode(bundle), StandardCharsets.UTF_8);
    }
}
