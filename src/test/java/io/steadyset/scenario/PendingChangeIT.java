package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.testing.Wait;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What each further write makes of an edit that the webhook holds. */
class PendingChangeIT extends LabelledScenario {
    private static final Consumer<ObjectNode> ONE = replicas(1);
    private static final Consumer<ObjectNode> EXTRAS = with(
                    "/template/spec/containers/-", "{name: sidecar, image: 'side:1'}")
            .andThen(with("/template/spec/containers/0/env", "[{name: OLD, value: a}, {name: KEPT, value: b}]"));
    private static final Consumer<ObjectNode> KEPT =
            with("/template/spec/containers/0/env", "[{name: KEPT, value: b}]");

    @ParameterizedTest
    @EnumSource
    void whatOneUpgradeRemovesStaysRemovedThroughTheNext(Writer writer) {
        install(writer, labelled(ONE, EXTRAS));
        hold();
        send(writer, labelled(ONE, app("b"), KEPT, image("app:2")));
        ObjectNode last = labelled(ONE, app("b"), KEPT, image("app:3"), size("2Gi"));
        send(writer, last);
        release();
        assertAsFresh(last);
        assertStarts(2);
    }

    @ParameterizedTest
    @EnumSource
    void goingBackWithdrawsAllOfItEvenWithNothingElseToSend(Writer writer) {
        Consumer<ObjectNode> noClaims =
                with("/volumeClaimTemplates", "null").andThen(with("/template/spec/containers/0/volumeMounts", "null"));
        ObjectNode first = labelled(ONE, noClaims, EXTRAS);
        var pods = install(writer, first);
        JsonNode annotations = db.set().metadata().path("annotations");
        hold();
        send(writer, labelled(ONE, noClaims, serviceName("peers"), KEPT));
        assertThat(send(writer, first)).contains("withdraws the pending change");
        assertThat(db.set().metadata().path("annotations")).isEqualTo(annotations);
        assertAsFresh(first);
        assertKept(db, pods);
    }

    @Test
    void helmKeepsAChangeThatOnlyRemovesAndSaysThatItCannotTell() {
        install(Writer.HELM, labelled(ONE));
        hold();
        ObjectNode ordered = labelled(ONE, with("/podManagementPolicy", "null"));
        send(Writer.HELM, ordered);
        assertThat(send(Writer.HELM, ordered))
                .contains("does not show whether", "podManagementPolicy", "kubectl steadyset cancel");
        release();
        assertAsFresh(ordered);
    }

    @Test
    void aPatchSurvivesEveryWriteThatDoesNotNameItsField() {
        var pods = install(Writer.APPLY, labelled(ONE));
        hold();
        db.kubectl(
                "patch",
                "statefulset/db",
                "--type=json",
                "-p",
                "[{\"op\": \"replace\", \"path\": \"/spec/volumeClaimTemplates/0/spec/resources/requests/storage\", \"value\": \"2Gi\"}]");
        db.kubectl("patch", "statefulset/db", "-p", "{\"spec\": {\"minReadySeconds\": 1}}");
        db.kubectl("patch", "statefulset/db", "-p", "{\"spec\": {\"serviceName\": \"peers\"}}");
        db.kubectl("annotate", "statefulset/db", "someone=else");
        pastConflicts(() -> db.tryKubectl(db.kubectl("get", "statefulset/db", "-o", "json"), "replace", "-f", "-"))
                .orThrow();
        db.tryKubectl(
                        "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, labels: {team: a}}}"
                                .replaceAll("([\\w/]+)", "\"$1\""),
                        "apply",
                        "--server-side",
                        "--field-manager=labeller",
                        "-f",
                        "-")
                .orThrow();
        release();
        assertAsFresh(labelled(ONE, size("2Gi"), serviceName("peers"), with("/minReadySeconds", "1")));
        assertKept(db, pods);
    }

    @ParameterizedTest
    @EnumSource(names = {"APPLY", "SERVER_SIDE", "HELM"})
    void aVariableSetDuringAHoldSurvivesItAndTheNextUpgrade(Writer writer) {
        install(writer, labelled(ONE, KEPT));
        hold();
        send(writer, labelled(ONE, KEPT, app("b"), image("app:2")));
        db.kubectl("set", "env", "statefulset/db", "DEBUG=1");
        send(writer, labelled(ONE, KEPT, app("b"), image("app:3")));
        release();
        assertAsFresh(labelled(
                ONE,
                KEPT,
                app("b"),
                image("app:3"),
                with("/template/spec/containers/0/env/-", "{name: DEBUG, value: '1'}")));
        assertStarts(2);
    }

    @ParameterizedTest
    @EnumSource
    void goingBackWhileTheWebhookIsDownWithdrawsIt(Writer writer) {
        install(writer, labelled(ONE));
        hold();
        send(writer, labelled(ONE, size("2Gi")));
        withoutWebhook(() -> send(writer, labelled(ONE)));
        release();
        assertAsFresh(labelled(ONE));
        assertThat(db.requests()).containsExactly("1Gi");
        if (writer != Writer.REPLACE)
            Wait.eventually(() ->
                    assertThat(db.kubectl("events", "--for=statefulset/db")).contains("Withdrawn"));
    }

    @Test
    void anEditWhileTheWebhookIsDownJoinsIt() {
        install(Writer.APPLY, labelled(ONE));
        hold();
        send(Writer.APPLY, labelled(ONE, app("b"), image("app:2")));
        withoutWebhook(() -> db.kubectl("set", "env", "statefulset/db", "KEPT=b"));
        release();
        assertAsFresh(labelled(ONE, KEPT, app("b"), image("app:2")));
    }

    @ParameterizedTest
    @CsvSource({"UPDATE, 1", "DELETE, 1", "UPDATE, 2"})
    void goingBackInTheMiddleOfTheRecreateEndsAsItBegan(String operation, int nth) {
        var pods = install(Writer.APPLY, labelled(ONE));
        AtomicInteger writes = new AtomicInteger();
        AtomicBoolean sent = new AtomicBoolean();
        justBefore(write -> write.is(operation, "statefulsets") && writes.incrementAndGet() == nth, () -> {
            send(Writer.APPLY, labelled(ONE));
            sent.set(true);
        });
        send(Writer.APPLY, labelled(ONE, serviceName("peers")));
        Wait.until("it has gone back", sent::get);
        db.awaitCarriedOut();
        assertAsFresh(labelled(ONE));
        assertKept(db, pods);
    }

    @Test
    void aFieldThatTheOperatorDeliveredStillGoesWithItsServerSideApplier() {
        install(Writer.SERVER_SIDE, labelled(ONE));
        send(Writer.SERVER_SIDE, labelled(ONE, serviceName("peers"), EXTRAS));
        db.awaitCarriedOut();
        send(Writer.SERVER_SIDE, labelled(ONE, serviceName("peers")));
        assertAsFresh(labelled(ONE, serviceName("peers")));
        assertThat(db.set().metadata().toString()).doesNotContain("steadyset.io/reviewed", "\"manager\":\"steadyset\"");
    }

    @Test
    void carriesOutOneThatIsStoredAsAPatch() {
        install(Writer.APPLY, labelled(ONE, EXTRAS));
        ObjectNode wanted = labelled(ONE, app("b"), image("app:2"), size("2Gi"));
        ObjectNode stored = yaml("{id: 0123abcd, manager: kubectl-client-side-apply}")
                .set("patch", Json.deepMergePatch(db.set().spec(), db.freshSpec(wanted)));
        withoutWebhook(() -> db.kubectl("annotate", "statefulset/db", Keys.WANTED + "=" + Json.text(stored)));
        db.awaitChange("db-0123abcd", "Complete");
        assertAsFresh(wanted);
        assertStarts(2);
    }

    @Test
    void holdsNothingForASetThatThisInstanceDoesNotHandle() {
        Function<String, ObjectNode> foreign = size -> {
            ObjectNode manifest = labelled(ONE, size(size));
            manifest.withObject("/metadata/labels").put(OWN_OPERATOR, "none");
            return manifest;
        };
        send(Writer.APPLY, foreign.apply("1Gi"));
        assertThat(Writer.APPLY.send(db, foreign.apply("2Gi")).output())
                .contains("holds nothing back", "updates to statefulset spec for fields other than");
        assertThat(db.set().annotation(Keys.WANTED)).isEmpty();
    }

    @Test
    void aReviewThatFailsIsLoggedCountedAndSaid() {
        long before = HOLDER.scrape().sum("steadyset_webhook_errors_total");
        ObjectNode odd = steadySet("db");
        odd.putObject("status").put("conditions", "no list");
        assertThat(db.tryKubectl(Json.text(odd), "create", "--dry-run=server", "-f", "-")
                        .output())
                .contains("could not review this request");
        assertThat(HOLDER.scrape().sum("steadyset_webhook_errors_total")).isGreaterThan(before);
        assertThat(HOLDER.output()).contains("WARN  " + db.namespace() + "/db: the webhook failed");
    }

    @Test
    void aVariableThatWasToGoIsSetAgain() {
        install(Writer.APPLY, labelled(ONE, KEPT));
        hold();
        send(Writer.APPLY, labelled(ONE, app("b")));
        db.kubectl("set", "env", "statefulset/db", "KEPT=again");
        release();
        assertAsFresh(labelled(ONE, app("b"), with("/template/spec/containers/0/env", "[{name: KEPT, value: again}]")));
    }

    @Test
    void aSizeThatIsOnlySpeltOtherwiseIsNoChange() {
        install(Writer.APPLY, labelled(ONE));
        assertThat(send(Writer.APPLY, labelled(ONE, size("'1073741824'")))).doesNotContain("Warning");
        send(Writer.APPLY, labelled(ONE, serviceName("peers")));
        db.awaitCarriedOut();
        assertThat(db.set().setSpec().serviceName()).isEqualTo("peers");
    }

    @Test
    void goingBackWhileTheSetIsTerminatingRollsNoPod() {
        var pods = install(Writer.APPLY, labelled());
        AtomicBoolean sent = new AtomicBoolean();
        justBefore(
                write -> write.is("UPDATE", "statefulsets")
                        && write.object().at("/metadata").has("deletionTimestamp"),
                () -> {
                    send(Writer.APPLY, labelled());
                    sent.set(true);
                });
        send(Writer.APPLY, labelled(app("b"), image("app:2")));
        Wait.until("it has gone back", sent::get);
        db.awaitCarriedOut();
        assertAsFresh(labelled());
        assertKept(db, pods);
    }

    @Test
    void aStoredClaimThatTheTemplateHasLandedIsNotBelieved() {
        install(Writer.APPLY, manual(labelled(ONE)));
        send(Writer.APPLY, manual(labelled(ONE, app("b"), image("app:2"))));
        Wait.until(
                "the selector has changed",
                () -> db.set().setSpec().selector().query().equals("app=b")
                        && !db.set().midRecreate());
        db.kubectl(
                "patch",
                "stschange/" + awaitApprovalRequest().name(),
                "--subresource=status",
                "--type=merge",
                "-p",
                "{\"status\": {\"templateLanded\": true}}");
        db.kubectl("annotate", "statefulset/db", Keys.RESTARTS + "-");
        db.awaitCarriedOut();
        assertAsFresh(labelled(ONE, app("b"), image("app:2")));
    }

    @Test
    void aReplaceOfTheTerminatingSetIsTurnedAway() {
        var pods = install(Writer.APPLY, labelled(ONE));
        AtomicReference<String> answer = new AtomicReference<>();
        justBefore(
                write -> write.is("UPDATE", "statefulsets")
                        && write.object().at("/metadata").has("deletionTimestamp"),
                () -> answer.set(Writer.REPLACE
                        .send(db, labelled(ONE, serviceName("peers")))
                        .output()));
        send(Writer.APPLY, labelled(ONE, serviceName("peers")));
        db.awaitCarriedOut();
        assertThat(answer.get()).contains("being recreated around its pods");
        assertAsFresh(labelled(ONE, serviceName("peers")));
        assertKept(db, pods);
    }
}
