package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class NamespaceOptInIT extends LabelledScenario {
    @SafeVarargs
    private static ObjectNode unlabelled(Consumer<ObjectNode>... edits) {
        ObjectNode manifest = labelled(edits);
        manifest.withObject("/metadata/labels").remove(Keys.ENABLED);
        return manifest;
    }

    private void enable() {
        db.kubectl("label", "namespace", db.namespace(), Keys.ENABLED + "=true");
    }

    private void assertForbidden(Workload set, ObjectNode manifest) {
        assertThat(set.tryKubectl(Json.text(manifest), "apply", "-f", "-").output())
                .contains("Forbidden: updates to statefulset spec");
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.EnumSource
    void growsASetWhoseManifestHasNoLabel(Writer writer) {
        var pods = install(writer, unlabelled());
        assertThat(writer.send(db, unlabelled(size("2Gi"))).output()).contains("Forbidden");
        enable();
        for (String size : List.of("2Gi", "3Gi")) {
            Wait.eventually(
                    () -> assertThat(send(writer, unlabelled(size(size)))).contains("SteadySet applies"));
            db.awaitCarriedOut();
            assertThat(db.capacities()).containsOnly(size);
        }
        assertAsFresh(unlabelled(size("3Gi")));
        assertKept(db, pods);
        assertThat(db.events(Kind.STATEFUL_SET)).anyMatch(event -> event.startsWith("Normal Recreated"));
    }

    @Test
    void takesInASetThatIsMadeAnewAndLetsGoWhenTheLabelGoes() {
        enable();
        install(Writer.APPLY, unlabelled());
        db.kubectl("delete", "statefulset/db", "--cascade=orphan");
        var pods = install(Writer.APPLY, unlabelled());
        assertThat(db.set().optedIn()).isTrue();
        assertThat(runPlugin("", "status").orThrow()).containsPattern("db +namespace +2/2");

        hold();
        send(Writer.APPLY, unlabelled(size("2Gi")));
        send(Writer.APPLY, unlabelled(size("2Gi"), storageClass("slow")));
        assertThat(runPlugin(
                                "{apiVersion: steadyset.io/v1alpha1, kind: VolumeMigration, metadata: {name: a}, spec: {statefulSetName: db}}",
                                "plan",
                                "-f",
                                "-")
                        .output())
                .contains("2 pods restart.");
        send(Writer.APPLY, unlabelled(size("2Gi")));
        db.kubectl("label", "namespace", db.namespace(), Keys.ENABLED + "-");
        release();
        assertThat(db.capacities()).containsOnly("2Gi");
        Wait.until("the mark has gone", () -> !db.set().optedIn());
        assertForbidden(db, unlabelled(size("3Gi")));
        assertKept(db, pods);
    }

    @Test
    void leavesASetThatOptsOutOrHasAControllerExactlyAsItIs() {
        db.kubectl("create", "configmap", "owner");
        Map<String, Consumer<ObjectNode>> kinds = Map.of(
                "db",
                set -> {},
                "out",
                set -> set.withObject("/metadata/labels").put(Keys.ENABLED, "false"),
                "owned",
                with(
                        "/metadata/ownerReferences",
                        "[{apiVersion: v1, kind: ConfigMap, name: owner, controller: true, uid: "
                                + db.find(Kind.CONFIG_MAP, "owner")
                                        .orElseThrow()
                                        .uid() + "}]"));
        BiFunction<String, String, ObjectNode> manifest = (name, size) -> {
            ObjectNode set = unlabelled(replicas(0), size(size));
            set.withObject("/metadata").put("name", name);
            kinds.get(name).accept(set);
            return set;
        };
        kinds.keySet().forEach(name -> db.apply(manifest.apply(name, "1Gi")));
        // The controller's first status would make the operator's patch conflict, and so come twice.
        db.awaitSetSettled();
        enable();
        Wait.until("the set that nobody writes is marked", () -> db.set().optedIn());
        for (String name : List.of("out", "owned")) {
            assertForbidden(db, manifest.apply(name, "2Gi"));
            db.kubectl("annotate", "statefulset/" + name, "a=b");
            assertThat(db.sibling(name).set().metadata().toString()).doesNotContain(Keys.ENABLED_BY_NAMESPACE);
        }
        assertThat(PLANE.audit.writes(db))
                .filteredOn(write -> !write.contains("dryRun"))
                .singleElement()
                .asString()
                .contains("/statefulsets/db?");
    }

    @Test
    void theNamespaceAsksForApprovalUnlessTheSetSaysOtherwise() {
        enable();
        db.kubectl("annotate", "namespace", db.namespace(), Keys.RESTARTS + "=Manual");
        var pods = install(Writer.APPLY, unlabelled());
        send(Writer.APPLY, unlabelled(serviceName("peers"), image("app:2")));
        awaitApprovalRequest();
        assertThat(db.identities()).isEqualTo(pods);
        db.kubectl("annotate", "statefulset/db", Keys.RESTARTS + "=IfRequired");
        db.awaitCarriedOut();
        assertAsFresh(unlabelled(serviceName("peers"), image("app:2")));
    }
}
