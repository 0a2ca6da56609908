package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Writer;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.testing.Wait;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits that can work, and that are therefore not refused. */
class AcceptedEditsIT extends LabelledScenario {
    private static final String SPEC = "/volumeClaimTemplates/0/spec/";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "storageClassName | online | slow | keeps the class",
                "accessModes | [ReadWriteOnce] | [ReadWriteOncePod] | keeps ReadWriteOnce",
                "dataSource | {kind: PersistentVolumeClaim, name: seed} | null | keeps its data source",
                "resources/requests/storage | 1Gi | 2Gi | keeps 1Gi, which its class cannot expand"
            })
    void aTemplateChangesForLaterClaims(String field, String before, String after, String said) {
        var base = replicas(1).andThen(storageClass("fixed"));
        var pods = install(Writer.APPLY, labelled(base, with(SPEC + field, before)));
        JsonNode present = db.claim("data-db-0").spec();
        ObjectNode next = labelled(base, with(SPEC + field, after));
        assertThat(send(Writer.APPLY, next))
                .contains(
                        "Warning",
                        "data-db-0 " + said,
                        field.equals("dataSource")
                                ? "kubectl steadyset migrate leaves"
                                : "new volumes: kubectl steadyset migrate");
        db.awaitCarriedOut();
        assertAsFresh(next);
        assertThat(db.all(Kind.CHANGE)
                        .get(0)
                        .condition("ClaimsOutdated")
                        .path("message")
                        .asText())
                .contains(said);
        assertThat(db.claim("data-db-0").spec()).isEqualTo(present);

        db.kubectl("scale", "statefulset/db", "--replicas=2");
        Wait.eventually(() ->
                assertThat(db.claim("data-db-1").spec().at("/" + field)).isEqualTo(next.at("/spec" + SPEC + field)));
        assertKept(db, pods);
    }

    @Test
    void aSteadySetTakesANewClassAndSaysWhichClaimsKeepTheOld() {
        var pods = running(replicas(1));
        db.edit(storageClass("slow")).awaitReady();
        db.edit(replicas(2)).awaitReady();
        assertThat(db.claims()).extracting(Claim::storageClass).containsExactly("online", "slow");
        assertThat(db.condition("ClaimsOutdated").message())
                .contains("data-db-0")
                .doesNotContain("data-db-1");
        assertEvent("Warning ClaimsOutdated");
        assertKept(db, pods);
    }

    @Test
    void aMisspeltClassIsCorrectedBesideItsPendingClaim() {
        send(Writer.APPLY, labelled(replicas(1), storageClass("misspelt")));
        // A pod as young as the edit would count as its rollout, and be waited for.
        Wait.until(
                "the pod has been pending for a moment",
                () -> db.pods().get(0).created().plusSeconds(3).isBefore(Instant.now()));
        ObjectNode next = labelled(replicas(1), storageClass("online"), size("2Gi"));
        assertThat(send(Writer.APPLY, next)).contains("never bound holds no data");
        db.awaitCarriedOut();
        assertAsFresh(next);
    }

    @Test
    void aNarrowerSelectorIsNotRefusedForAPodThatTheOldOneMatchedToo() {
        var pods = install(Writer.APPLY, labelled());
        db.kubectl("run", "backup", "--image=app:1", "--labels=app=db,tier=a");
        ObjectNode next =
                labelled(with("/selector/matchLabels/tier", "a"), with("/template/metadata/labels/tier", "a"));
        send(Writer.APPLY, next);
        db.awaitCarriedOut();
        assertAsFresh(next);
        assertKept(db, pods);
    }

    @Test
    void theLabelIsConsentForASetThatHasAnOwner() {
        db.kubectl("create", "configmap", "boss");
        String uid = db.kubectl("get", "configmap/boss", "-o=jsonpath={.metadata.uid}");
        var owner = with(
                "/metadata/ownerReferences",
                "[{apiVersion: v1, kind: ConfigMap, name: boss, controller: true, uid: " + uid + "}]");
        ObjectNode first = labelled();
        ObjectNode next = labelled(size("2Gi"));
        List.of(first, next).forEach(owner);
        var pods = install(Writer.APPLY, first);
        send(Writer.APPLY, next);
        db.awaitCarriedOut();
        assertThat(db.capacities()).containsOnly("2Gi");
        assertThat(db.set().ownedBy(uid)).isTrue();
        assertKept(db, pods);
    }
}
