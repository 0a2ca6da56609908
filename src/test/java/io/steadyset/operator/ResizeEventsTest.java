package io.steadyset.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.steadyset.model.Json;
import io.steadyset.testing.Manifests;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResizeEventsTest {
    private static final String GROWN = "status: {capacity: {storage: 2048Mi}}";

    private final ResizeEvents events = new ResizeEvents();

    private boolean canWait(String name, String patch, boolean deleted) {
        var claim = Manifests.yaml("""
                {metadata: {name: %s, namespace: ns}, spec: {resources: {requests: {storage: 2Gi}}},
                 status: {capacity: {storage: 1Gi}}}""".formatted(name));
        return events.isMereProgress(
                Json.MAPPER.convertValue(Json.patched(claim, Manifests.yaml(patch)), PersistentVolumeClaim.class),
                deleted);
    }

    @BeforeEach
    void startGrowing() {
        assertThat(canWait("data-db-0", "{}", false)).isFalse();
        assertThat(canWait("data-db-1", "{}", false)).isFalse();
        assertThat(canWait("data-db-other-0", "{}", false)).isFalse();
    }

    @Test
    void onlyTheLastClaimToGrowIsUrgent() {
        assertThat(canWait("data-db-0", "metadata: {annotations: {volume.kubernetes.io/storage-resizer: x}}", false))
                .isTrue();
        assertThat(canWait("data-db-0", GROWN, false)).isTrue();
        assertThat(canWait("data-db-1", GROWN, false)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spec: {resources: {requests: {storage: 3Gi}}}",
                "metadata: {ownerReferences: [{uid: u}]}",
                "metadata: {annotations: {steadyset.io/drain: x}}",
                "metadata: {labels: {a: b}}",
                "metadata: {uid: other}",
                "metadata: {deletionTimestamp: now}"
            })
    void anEditIsUrgent(String edit) {
        assertThat(canWait("data-db-0", edit, false)).isFalse();
    }

    @Test
    void aDeletedClaimIsUrgentAndNotWaitedFor() {
        assertThat(canWait("data-db-0", "{}", true)).isFalse();
        assertThat(canWait("data-db-1", GROWN, false)).isFalse();
    }
}
