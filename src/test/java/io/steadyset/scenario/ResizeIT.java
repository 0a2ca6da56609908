package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.WriteGate;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plugin's {@code resize} and {@code cancel}, and what {@code plan} says of sizes. */
class ResizeIT extends LabelledScenario {
    private static final Consumer<ObjectNode> ONE = replicas(1);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCorrectionReplacesATypo(boolean inTheManifest) {
        var pods = install(Writer.APPLY, labelled(ONE));
        if (inTheManifest) send(Writer.APPLY, labelled(ONE, size("500Gi")));
        else assertThat(runPlugin("", "resize", "db", "500Gi").output()).contains("waits for approval", "resize again");
        awaitApprovalRequest();
        assertThat(runPlugin("", "resize", "db", "1500Mi").orThrow())
                .contains("Withdrew", "Every claim of data has 1500Mi");
        db.awaitCarriedOut();
        assertAsFresh(labelled(ONE, size("1500Mi")));
        assertThat(db.requests()).containsExactly("1500Mi");
        assertKept(db, pods);
    }

    @Test
    void saysWhatItStandsBehindAndCancelClearsTheWay() {
        var pods = install(Writer.APPLY, manual(labelled(ONE)));
        send(Writer.APPLY, manual(labelled(ONE, volume("queue"))));
        String first = awaitApprovalRequest().name();
        Programs.Result queued = runPlugin("", "resize", "db", "2Gi");
        assertThat(queued.exit()).isEqualTo(2);
        assertThat(queued.output()).contains("in line behind " + first, "cancel");

        assertThat(runPlugin("", "cancel", first).orThrow())
                .contains("Withdrew the pending change of volumeClaimTemplates, template");
        db.awaitCarriedOut();
        assertAsFresh(labelled(ONE, size("2Gi")));
        assertThat(runPlugin("", "cancel", "db").output()).contains("db has no change that waits");
        assertKept(db, pods);
    }

    @Test
    void cancelWaitsForASetThatIsAbsentAndWithdrawsWhatItComesBackWith() {
        var pods = install(Writer.APPLY, manual(labelled(ONE)));
        AtomicInteger reads = new AtomicInteger();
        AtomicBoolean absent = new AtomicBoolean();
        justBefore(WriteGate.Write::createsTheSet, () -> {
            absent.set(true);
            Wait.until("the plugin has missed the set, and looks again", () -> reads.get() > 1);
        });
        try (ApiProxy proxy = new ApiProxy(CLUSTER)) {
            proxy.control(db, request -> {
                if (request.path().endsWith("/statefulsets/db")) reads.incrementAndGet();
                return ApiProxy.Fate.PASS;
            });
            send(Writer.APPLY, manual(labelled(ONE, app("b"), image("app:2"))));
            Wait.until("the set is absent", absent::get);
            assertThat(db.plugin(
                                    proxy.kubeconfig,
                                    "",
                                    "cancel",
                                    db.names(Kind.CHANGE).get(0))
                            .orThrow())
                    .contains("Withdrew the pending change of template");
        }
        db.awaitCarriedOut();
        assertAsFresh(labelled(ONE, app("b")));
        assertKept(db, pods);
    }

    @Test
    void cancelPutsASteadySetsSpecBack() {
        var pods = running(ONE, with("/restarts", "{policy: Manual}"));
        db.edit(size("500Gi"), image("app:2"), replicas(1)).awaitPhase(Status.Phase.AwaitingApproval);
        runPlugin("", "cancel", "db").orThrow();
        db.awaitReady();
        assertThat(db.requests()).containsExactly("1Gi");
        assertKept(db, pods);
    }

    @Test
    void labelsAHelmSetSoThatTheOldSizeCanStillBeAppliedWithAWarning() {
        ObjectNode chart = labelled(ONE);
        chart.withObject("/metadata/labels").remove(Keys.ENABLED);
        var pods = install(Writer.HELM, chart);
        assertThat(runPlugin("", "resize", "db", "2Gi").orThrow()).contains("Labelled db", "Put 2Gi into the manifest");
        assertThat(send(Writer.HELM, chart)).contains("goes down from 2Gi to 1Gi");
        db.awaitCarriedOut();
        assertThat(db.capacities()).containsExactly("2Gi");
        assertKept(db, pods);
    }

    @Test
    void planPromisesNoGrowthThatAnUpgradeDoesNotBring() {
        db.apply(
                yaml(
                        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-0}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 600Mi}}}}"));
        install(Writer.APPLY, labelled(ONE, size("700Mi")));
        ObjectNode next = labelled(ONE, size("700Mi"), image("app:2"));
        assertThat(runPlugin(Json.text(next), "plan", "-f", "-").output())
                .contains("app:1 to app:2", "kubectl steadyset resize -n " + db.namespace() + " db 700Mi")
                .doesNotContain("Expand");
        install(Writer.APPLY, next);
        assertThat(db.requests()).containsExactly("600Mi");

        ObjectNode relabelled =
                labelled(ONE, size("700Mi"), image("app:2"), with("/volumeClaimTemplates/0/metadata/labels", "{a: b}"));
        assertThat(runPlugin(Json.text(relabelled), "plan", "-f", "-").orThrow())
                .contains("grows data-db-0 to 700Mi");
        send(Writer.APPLY, relabelled);
        db.awaitCarriedOut();
        assertThat(db.capacities()).containsExactly("700Mi");
    }

    @Test
    void aSmallerSizeIsRefusedByResizeAndShownAsItIsByPlan() {
        install(Writer.APPLY, labelled(ONE, size("1600Mi"), with("/template/metadata/labels/tier", "gold")));
        String version = db.set().resourceVersion();
        Programs.Result down = runPlugin("", "resize", "db", "400Mi");
        assertThat(down.exit()).isEqualTo(2);
        assertThat(down.output()).contains("400Mi is less than the 1600Mi");
        assertThat(runPlugin(Json.text(labelled(ONE, size("400Mi"))), "plan", "-f", "-")
                        .output())
                .contains("1600Mi to 400Mi; only for later claims", "removed: gold")
                .doesNotContain("Expand");
        assertThat(db.set().resourceVersion()).isEqualTo(version);
        assertThat(db.names(Kind.CHANGE)).isEmpty();
    }

    @Test
    void goesAheadOfARolloutThatCannotEnd() {
        install(Writer.APPLY, labelled(ONE));
        send(Writer.APPLY, labelled(ONE, app("b"), image("crashing"), size("2Gi")));
        Wait.until("the pod fails", () -> db.pods().get(0).restartCount() > 0);
        String upgrade = db.names(Kind.CHANGE).get(0);
        runPlugin("", "resize", "db", "3Gi", Wait.TIMEOUT).orThrow();
        assertThat(db.change(upgrade).condition("Complete")).isEmpty();
        assertThat(db.capacities()).containsExactly("3Gi");
        assertThat(db.set().setSpec().claimTemplates().get(0).request().text()).isEqualTo("3Gi");
    }
}
