package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.restassured.RestAssured;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.testing.Wait;
import java.io.Writer;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The webhook tells nobody what they could not read. */
class WebhookCallersIT extends LabelledScenario {

    private static String url() {
        return CLUSTER.api
                .get(Kind.WEBHOOK, "", NAME)
                .orElseThrow()
                .at("/webhooks/0/clientConfig/url")
                .asText();
    }

    /** As any pod can, and as the API server does under OLM. */
    private JsonNode review(String url, String operation, ObjectNode object, ObjectNode old) {
        ObjectNode review = yaml(
                "request: {operation: %s, namespace: %s, name: db, kind: {kind: %s}, userInfo: {username: admin, groups: ['system:masters']}}"
                        .formatted(
                                operation, db.namespace(), object.path("kind").asText()));
        object.withObject("/metadata").put("namespace", db.namespace());
        review.withObject("/request").<ObjectNode>set("object", object).set("oldObject", old);
        return Json.parse(RestAssured.given()
                        .relaxedHTTPSValidation()
                        .contentType(Api.JSON)
                        .body(Json.text(review))
                        .post(url)
                        .asString())
                .path("response");
    }

    private static ObjectNode withClass(LiveSet set, String className) {
        ObjectNode edited = set.json().deepCopy();
        storageClass(className).accept(edited.withObject("/spec"));
        return edited;
    }

    @Test
    void aMadeUpReviewLearnsNothingOfTheNamespace() {
        install(Writer.APPLY, labelled(storageClass("slow")));
        String open = url().replaceFirst("/admit/.*", "/admit");
        LiveSet live = db.set();
        assertThat(review(url(), "UPDATE", withClass(live, "fixed"), live.json())
                        .toString())
                .as("on the secret path")
                .contains("data-db-0", "slow");

        JsonNode pass = yaml("{uid: '', allowed: true}");
        LiveSet guessed = new LiveSet(live.json().deepCopy());
        guessed.json().withObject("/metadata").put("uid", UUID.randomUUID().toString());
        assertThat(review(open, "UPDATE", withClass(guessed, "fixed"), guessed.json()))
                .isEqualTo(pass);
        assertThat(review(open + "/" + UUID.randomUUID(), "UPDATE", withClass(guessed, "absent"), guessed.json()))
                .isEqualTo(pass);
        assertThat(review(open, "CREATE", withClass(guessed, "fixed"), guessed.json()))
                .isEqualTo(pass);
        assertThat(review(open, "CREATE", steadySet("db", storageClass("fixed"), image("app:2")), null))
                .isEqualTo(pass);
        assertThat(review(
                        open,
                        "CREATE",
                        StatefulSetChange.of(live, "a", yaml("storage: {absent: 2Gi}"))
                                .json(),
                        null))
                .isEqualTo(pass);

        JsonNode known = review(open, "UPDATE", withClass(live, "fixed"), live.json());
        assertThat(known.has("patch")).as("one that has the set's UID is held").isTrue();
        assertThat(known.path("warnings").toString())
                .contains("Present claims keep")
                .doesNotContain("data-db-0", "slow");
        assertThat(review(open, "CREATE", steadySet("db", with("/misspelt", "true")), null)
                        .at("/status/message")
                        .asText())
                .contains("misspelt");
    }

    @Test
    void aUserWhoMayOnlyEditTheSetIsNotToldOfItsClaims() {
        install(Writer.APPLY, labelled(storageClass("slow")));
        db.kubectl("create", "role", "sets", "--verb=get,patch", "--resource=statefulsets");
        db.kubectl("create", "rolebinding", "sets", "--role=sets", "--user=deployer");
        String manifest = Json.text(labelled(storageClass("fixed")));
        assertThat(db.tryKubectl(manifest, "apply", "--dry-run=server", "-f", "-")
                        .orThrow())
                .contains("data-db-0");
        Wait.eventually(
                () -> assertThat(db.tryKubectl(manifest, "apply", "--dry-run=server", "--as=deployer", "-f", "-")
                                .orThrow())
                        .contains("Present claims keep")
                        .doesNotContain("data-db-0"));
    }
}
