package io.steadyset.labelled.pending;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One field manager both applies and patches. The API server notes the time of its writes to the second. */
class RequestTest {
    private static final String EARLIER = "2027-01-01T10:00:00Z";
    private static final String LATER = "2027-01-01T10:00:01Z";

    private static ObjectNode set(String manager, String applied, String updatedAt, int minReadySeconds) {
        return yaml("""
                metadata:
                  name: db
                  managedFields:
                  - {manager: %s, operation: Apply, time: "%s", fieldsV1: {"f:spec": %s}}
                  - {manager: %s, operation: Update, time: "%s", fieldsV1: {"f:spec": {"f:minReadySeconds": {}}}}
                spec: {podManagementPolicy: Parallel, minReadySeconds: %d, selector: {matchLabels: {app: db}}}
                """.formatted(manager, EARLIER, applied, manager, updatedAt, minReadySeconds));
    }

    private static ObjectNode held(ObjectNode set) {
        set.withObject("/metadata/annotations")
                .put(Keys.WANTED, Json.text(yaml("{id: 0123abcd, spec: {podManagementPolicy: OrderedReady}}")));
        return set;
    }

    private static String wantedPolicy(ObjectNode live, ObjectNode sent, String manager) {
        JsonNode spec = new Request(new LiveSet(live), new LiveSet(sent), manager)
                .outcome()
                .spec()
                .json();
        return spec.path("podManagementPolicy").asText();
    }

    @ParameterizedTest
    @ValueSource(strings = {EARLIER, LATER})
    void fluxsCorrectionRestoresAWithdrawnChange(String time) {
        String applied = "{'f:selector': {}, 'f:podManagementPolicy': {}}";
        assertThat(wantedPolicy(
                        set(Diffs.FLUX, applied, EARLIER, 1), held(set(Diffs.FLUX, applied, time, 1)), Diffs.FLUX))
                .isEqualTo("OrderedReady");
    }

    @ParameterizedTest
    @ValueSource(strings = {EARLIER, LATER})
    void aPatchByAnApplierKeepsWhatIsHeld(String time) {
        String applied = "{'f:podManagementPolicy': {}}";
        assertThat(wantedPolicy(held(set("tool", applied, EARLIER, 1)), held(set("tool", applied, time, 2)), "tool"))
                .isEqualTo("OrderedReady");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'f:podManagementPolicy': {}}", "{'f:selector': {}, 'f:podManagementPolicy': {}}"})
    void anApplyOfTheLiveValueWithdrawsWhatIsHeld(String applied) {
        ObjectNode set = held(set("tool", applied, EARLIER, 1));
        assertThat(wantedPolicy(set, set, "tool")).isEqualTo("Parallel");
    }
}
