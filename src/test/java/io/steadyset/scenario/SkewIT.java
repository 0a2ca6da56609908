package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Old clients, and what old servers lack. */
class SkewIT extends Scenario {

    @Test
    void anInvalidPodSpecCostsNoPodEvenWhereTheServerDoesNotCheckIt() {
        boolean checked = Kubernetes.atLeast(34);
        var pods = running();
        assertThat(db.edit(with("/template/spec/containers/0/ports", "[{containerPort: 99999}]"))
                        .awaitStalled(checked ? Reason.InvalidSpec : Reason.PodsCannotBeCreated))
                .contains("containerPort");
        db.edit(with("/template/spec/containers/0/ports", "null")).awaitReady();
        assertKept(db, pods);
    }

    @Test
    void anOldKubectlAppliesScalesAndDeletes() {
        String kubectl = Tools.require("a conda installer", Kubernetes.kubectl("1.18.8"));
        BiFunction<JsonNode, String, String> run = (input, arguments) -> Programs.run(
                        Json.text(input),
                        Stream.concat(
                                        Stream.of(
                                                kubectl,
                                                "--kubeconfig",
                                                CLUSTER.kubeconfig.toString(),
                                                "--cache-dir",
                                                PLANE.folder
                                                        .resolve("old-cache")
                                                        .toString(),
                                                "-n",
                                                db.namespace()),
                                        Stream.of(arguments.split(" ", -1)))
                                .toArray(String[]::new))
                .orThrow();
        assertThat(run.apply(Json.object(), "version --client")).contains("v1.18");

        assertThat(run.apply(steadySet("db"), "apply -f -")).contains("created");
        db.awaitReady();
        var pods = db.identities();
        assertThat(run.apply(steadySet("db", size("2Gi")), "apply -f -")).contains("configured");
        db.awaitReady();
        assertThat(db.capacities()).containsOnly("2Gi");
        assertThat(run.apply(Json.object(), "scale sset/db --replicas=3")).contains("scaled");
        assertThat(db.awaitReady().readyReplicas).isEqualTo(3);
        assertThat(run.apply(Json.object(), "get sset")).contains("db", "Ready");

        assertThat(run.apply(Json.object(), "delete sset/db --cascade=false")).contains("deleted");
        assertThat(db.set().owners()).isEmpty();
        assertKept(db, pods);

        assertThat(run.apply(
                        steadySet("db", size("2Gi"), replicas(3), with("/deletionPolicy", "Delete")), "apply -f -"))
                .contains("created");
        db.awaitReady();
        assertThat(run.apply(Json.object(), "delete sset/db")).contains("deleted");
        assertThat(db.pods()).isEmpty();
        assertClaims("data-db-0", "data-db-1", "data-db-2");
    }

    @Test
    void changesAFieldThatOnlyOldServersCallImmutable() {
        var pods = running();
        db.edit(with("/revisionHistoryLimit", "3"), replicas(3)).awaitReady();
        assertThat(db.set().spec().path("revisionHistoryLimit").asInt()).isEqualTo(3);
        assertKept(db, pods);
    }
}
