package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.kube.Api;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flux and Argo CD do not run here. These tests send the requests that their sources make, and compare as they do. */
class GitOpsIT extends LabelledScenario {
    private static final String FLUX = "helm-controller";
    private static final String ARGO_CD = "argocd-controller";

    @SafeVarargs
    private ObjectNode released(Consumer<ObjectNode>... edits) {
        ObjectNode manifest = labelled(edits);
        manifest.withObject("/metadata/labels")
                .put("app.kubernetes.io/managed-by", "Helm")
                .put("helm.sh/chart", "db-1.0.0");
        manifest.withObject("/metadata/annotations")
                .put("meta.helm.sh/release-name", "r")
                .put("meta.helm.sh/release-namespace", db.namespace());
        return manifest;
    }

    private ObjectNode apply(String manager, ObjectNode manifest, String options) {
        return CLUSTER.api.send(
                "PATCH",
                Kind.STATEFUL_SET.path(db.namespace(), "db") + "?force=true&fieldManager=" + manager + options,
                "application/apply-patch+yaml",
                manifest);
    }

    /** A client-side upgrade sets what the manifest names. */
    private void upgrade(ObjectNode manifest, boolean serverSide) {
        if (serverSide) apply(FLUX, manifest, "");
        else if (db.find(Kind.STATEFUL_SET, "db").isEmpty())
            CLUSTER.api.send(
                    "POST", Kind.STATEFUL_SET.path(db.namespace()) + "?fieldManager=" + FLUX, Api.JSON, manifest);
        else
            CLUSTER.api.send(
                    "PATCH",
                    Kind.STATEFUL_SET.path(db.namespace(), "db") + "?fieldManager=" + FLUX,
                    "application/strategic-merge-patch+json",
                    manifest);
    }

    /** What a forced dry run of the manifest adds or changes, as a JSON patch. Returns whether there was any. */
    private boolean correctDrift(ObjectNode manifest) {
        ObjectNode live = db.set().json();
        ObjectNode answer = apply(FLUX, manifest, "&dryRun=All");
        ArrayNode patch = Json.MAPPER.createArrayNode();
        for (String parent : List.of("/metadata/labels", "/metadata/annotations", "/spec")) {
            answer.at(parent).forEachEntry((key, value) -> {
                if (!value.equals(live.at(parent).path(key)))
                    patch.addObject()
                            .put("op", "add")
                            .put("path", parent + "/" + key.replace("/", "~1"))
                            .set("value", value);
            });
        }
        if (!patch.isEmpty())
            CLUSTER.api.send(
                    "PATCH",
                    Kind.STATEFUL_SET.path(db.namespace(), "db") + "?fieldManager=" + FLUX,
                    "application/json-patch+json",
                    patch);
        return !patch.isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, true", "false, false", "true, true"})
    void fluxsDriftCorrectionCarriesAChangeOutAndEnds(boolean serverSide, boolean chartLabel) {
        ObjectNode first = released();
        ObjectNode next = released(size("2Gi"), with("/podManagementPolicy", "OrderedReady"));
        if (!chartLabel)
            Stream.of(first, next)
                    .forEach(manifest -> manifest.withObject("/metadata/labels").remove("helm.sh/chart"));
        upgrade(first, serverSide);
        db.awaitSetSettled();
        var pods = db.identities();
        hold();
        upgrade(next, serverSide);
        SetSpec wanted = PendingChange.wanted(db.set());
        assertThat(wanted).isNotEqualTo(db.set().setSpec());
        assertThat(correctDrift(next)).as("a pending change is drift").isFalse();

        db.kubectl("scale", "statefulset/db", "--replicas=3");
        assertThat(List.of(correctDrift(next), correctDrift(next))).containsExactly(true, false);
        assertThat(PendingChange.wanted(db.set())).isEqualTo(wanted);

        runPlugin("", "cancel", "db").orThrow();
        assertThat(List.of(correctDrift(next), correctDrift(next))).containsExactly(true, false);
        assertThat(PendingChange.wanted(db.set())).isEqualTo(wanted);

        upgrade(first, serverSide);
        assertThat(db.set().annotation(Keys.WANTED)).as("after a rollback").isEmpty();
        upgrade(next, serverSide);
        release();
        assertAsFresh(next);
        assertThat(correctDrift(next)).isFalse();
        assertKept(db, pods);
    }

    /** Argo CD keeps of a dry run's answer only what its own manager has there. */
    private boolean outOfSync(ObjectNode manifest) {
        LiveSet live = db.set();
        LiveSet answer = new LiveSet(apply(ARGO_CD, manifest, "&dryRun=All"));
        JsonNode owned = answer.applier().orElseThrow().at("/fieldsV1/f:metadata/f:annotations");
        return !answer.spec().equals(live.spec())
                || Json.keys(owned).stream()
                        .map(key -> key.substring(2))
                        .anyMatch(key -> !answer.annotation(key).equals(live.annotation(key)));
    }

    @Test
    void argoCdsServerSideDiffIsOutOfSyncUntilTheSetHasWhatGitSays() {
        ObjectNode first = labelled();
        ObjectNode next = labelled(size("2Gi"));
        apply(ARGO_CD, first, "");
        db.awaitSetSettled();
        assertThat(List.of(outOfSync(first), outOfSync(next))).containsExactly(false, true);
        hold();
        apply(ARGO_CD, next, "");
        assertThat(List.of(outOfSync(first), outOfSync(next)))
                .as("a revert, and the commit that is held")
                .containsExactly(true, true);
        assertThat(db.set().annotation(Keys.HELD)).isEmpty();
        release();
        assertThat(outOfSync(next)).isFalse();
    }

    @Test
    void planStopsASwapOfTheKindThatArgoCdWouldPruneFirst() {
        apply(ARGO_CD, labelled(), "");
        db.awaitSetSettled();
        String file = Json.text(steadySet("db"));
        assertThat(runPlugin(file, "plan", "-f", "-"))
                .matches(result -> result.exit() == 2 && result.output().contains("kubectl steadyset adopt"));
        db.kubectl("annotate", "statefulset/db", "argocd.argoproj.io/sync-options=Prune=false");
        runPlugin(file, "plan", "-f", "-").orThrow();
    }

    @Test
    void aPendingChangeLeavesWhatHelmChecksBeforeItUninstallsAndStillSeesARollback() {
        install(Writer.HELM, released());
        hold();
        send(Writer.HELM, released(size("2Gi")));
        LiveSet held = db.set();
        assertThat(held.annotation(Keys.WANTED)).isNotEmpty();
        assertThat(List.of(
                        held.label("app.kubernetes.io/managed-by"),
                        held.annotation("meta.helm.sh/release-name"),
                        held.annotation("meta.helm.sh/release-namespace")))
                .containsExactly("Helm", "r", db.namespace());
        withoutWebhook(() -> send(Writer.HELM, released()));
        release();
        assertThat(db.requests()).containsOnly("1Gi");
        send(Writer.HELM, released(size("2Gi")));
        db.awaitCarriedOut();
        assertThat(db.set().label("helm.sh/chart")).isEqualTo("db-1.0.0");
    }
}
