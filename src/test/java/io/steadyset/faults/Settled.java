package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Workload;
import java.util.List;

/** What the cluster looks like once a spec has been carried out in full. */
record Settled(Workload db, SetSpec wanted) {

    void assertOwned() {
        Stored resource = db.resource();
        assertThat(resource.condition("Ready").path("observedGeneration").asLong())
                .as("%s", resource.status())
                .isEqualTo(resource.generation());
        assertThat(Json.keys(resource.status())).doesNotContain("ledger", "recreation", "rollout", "bridge", "drain");
        SetSpec set = assertRunning();
        assertThat(db.set().ownedBy(resource.uid()))
                .as("the set has its owner reference")
                .isTrue();
        assertThat(db.ownerKinds()).containsExactly("SteadySet", "Namespace");
        assertThat(List.of(
                        set.replicas(),
                        set.firstOrdinal(),
                        set.serviceName(),
                        set.selector(),
                        set.ordered(),
                        set.minReady(),
                        set.claimNames()))
                .isEqualTo(List.of(
                        wanted.replicas(),
                        wanted.firstOrdinal(),
                        wanted.serviceName(),
                        wanted.selector(),
                        wanted.ordered(),
                        wanted.minReady(),
                        wanted.claimNames()));
        assertThat(set.claimTemplates().get(0).request())
                .isEqualTo(wanted.claimTemplates().get(0).request());
        for (Pod pod : db.pods()) {
            assertThat(essentials(pod.json())).isEqualTo(essentials(wanted.template()));

            assertThat(Json.strings(pod.metadata().path("annotations")))
                    .containsAllEntriesOf(Json.strings(wanted.template().at("/metadata/annotations")));
            Claim claim = db.claim("data-" + pod.name());
            assertThat(claim.capacity().amount())
                    .isGreaterThanOrEqualTo(
                            wanted.claimTemplates().get(0).request().amount());
            String attributes = wanted.claimTemplates().get(0).attributesClass();
            if (!attributes.isEmpty() && Kubernetes.atLeast(34))
                assertThat(claim.attributesClass()).isEqualTo(attributes);
            assertThat(claim.labels())
                    .containsAllEntriesOf(wanted.claimTemplates().get(0).metadata("labels"));
        }
        assertThat(db.names(Kind.SERVICE)).contains(wanted.serviceName());
        assertThat(db.all(Kind.SERVICE))
                .filteredOn(service -> service.label(Keys.OWNER).equals(resource.uid()))
                .allMatch(service -> Json.strings(service.spec().path("selector"))
                        .equals(wanted.selector().matchLabels()));
    }

    /** The user's tools add one to a template, and no other. */
    void assertNoOtherAnnotations() {
        assertThat(db.pods())
                .allSatisfy(pod -> assertThat(Json.keys(
                                Json.copy(pod.metadata().path("annotations")).without(Keys.RESTARTED_AT)))
                        .as("annotations of %s", pod.name())
                        .isEqualTo(Json.keys(wanted.template().at("/metadata/annotations"))));
    }

    /** A set with all its pods, and with nothing left of an operation. */
    SetSpec assertRunning() {
        LiveSet set = db.set();
        SetSpec spec = set.setSpec();
        assertThat(set.observed() && !set.terminating() && !spec.onDelete() && spec.partition() == 0)
                .as("%s", set)
                .isTrue();
        assertThat(set.count("availableReplicas")).isEqualTo(spec.replicas());
        assertThat(set.finalizers()).isEmpty();
        assertThat(set.annotation(Keys.REPLACES)).isEmpty();
        assertThat(db.pods())
                .hasSize(spec.replicas())
                .allMatch(pod -> pod.ready()
                        && pod.ownedBy(set.uid())
                        && pod.label(Keys.BRIDGE).isEmpty()
                        && pod.revision().equals(set.updateRevision())
                        && spec.claimNames().stream().allMatch(claim -> pod.mounts(claim + "-" + pod.name())));
        return spec;
    }

    private static List<JsonNode> essentials(JsonNode pod) {
        return List.of(
                Json.copy(pod.at("/metadata/labels")).retain("app", "version"),
                Json.copy(pod.at("/spec/containers/0")).retain("image", "env", "resources"));
    }
}
