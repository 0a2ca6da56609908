package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.testing.Wait;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A status that another controller or a newer version has written to. */
class ForeignStatusIT extends Scenario {
    private void editStatus(Consumer<ObjectNode> edit) {
        Wait.eventually(() -> {
            Stored resource = db.resource();
            ObjectNode status = Json.copy(resource.status());
            edit.accept(status);
            CLUSTER.api.replaceStatus(Kind.STEADY_SET, resource, status);
        });
    }

    @Test
    void keepsWhatItDoesNotKnow() {
        running();
        editStatus(with("/conditions/-", "{type: Audited, status: 'True'}")
                .andThen(with("/health/fromTheFuture", "{a: 1}")));
        db.edit(size("2Gi")).awaitReady();
        assertThat(db.resource().condition("Audited")).isEqualTo(yaml("{type: Audited, status: 'True'}"));
        assertThat(db.resource().status().at("/health/fromTheFuture")).isEqualTo(yaml("a: 1"));
        assertNoWrites(db);
        db.deleteAndWait("Background");
    }

    @Test
    void changesNothingDuringAPhaseThatItDoesNotKnow() {
        var pods = running();
        editStatus(with("/rollout", "{phase: Teleporting, to: there}"));
        JsonNode before = Json.copy(db.resource().status()).without(List.of("conditions", "observedGeneration"));
        db.edit(image("app:2"));
        Wait.eventually(() -> assertThat(db.resource().condition("Stalled").toString())
                .contains("UnknownStatus", "status.rollout.phase"));
        assertNoWrites(db);
        assertThat(Json.copy(db.resource().status()).<JsonNode>without(List.of("conditions", "observedGeneration")))
                .isEqualTo(before);
        assertKept(db, pods);

        editStatus(with("/rollout", "null"));
        db.awaitReady();
    }
}
