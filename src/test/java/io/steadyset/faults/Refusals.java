package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.set.strategy.UpdateStrategy;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.stream.Stream;

/** What must hold while one of the operator's writes is refused for good. */
final class Refusals {
    /** By then a resource looks again every 8 s at most, and each look makes a few dry runs. */
    private static final int MOST_WRITES = 45;

    final Trial trial;
    private final Workload db;
    private int writes;
    private List<JsonNode> conditions;
    private int events;

    Refusals(Trial trial) {
        this.trial = trial;
        this.db = trial.workload();
    }

    /** A policy sees the content of a write, and not its version or whether it is a dry run. */
    static boolean same(ApiProxy.Request one, ApiProxy.Request other) {
        return one.method().equals(other.method())
                && one.path().equals(other.path())
                && content(one).equals(content(other));
    }

    private static JsonNode content(ApiProxy.Request request) {
        if (request.method().equals("DELETE")) return Json.object();
        ObjectNode body = Json.parseOrEmpty(request.body()).remove(List.of("status", "deleteOptions"));
        if (body.path("metadata") instanceof ObjectNode metadata)
            metadata.remove(List.of("resourceVersion", "managedFields", "generation"));
        // After a refused create the old set is restored with a new UID, and the next attempt is still the same write.
        if (body.at("/metadata/annotations") instanceof ObjectNode annotations && annotations.hasNonNull(Keys.REPLACES))
            annotations.put(Keys.REPLACES, "");
        return body;
    }

    /** The operation has ended without that write, or says why it has not. */
    void awaitReported() {
        Wait.eventually(() -> {
            // A pod that refuses the hold's label keeps nothing from its end.
            if (WriteOrder.isHoldsLabel(trial.struck()))
                assertThat(trial.operation.done()).accepts(db);
            else if (trial.struck().path().endsWith("/statefulsetchanges")
                    || trial.operation.name().equals("policy-delete"))
                assertThat(db.all(Kind.EVENT))
                        .filteredOn(Refusals::isOurs)
                        .anyMatch(event -> event.json().path("message").asText().contains("not here"));
            else if (!trial.operation.done().test(db)
                    && !(leadsToARestart()
                            && resources()
                                    .anyMatch(resource -> resource.status()
                                            .path("phase")
                                            .asText()
                                            .equals("AwaitingApproval"))))
                assertThat(stalled())
                        .as("%s", resources().map(Stored::status).toList())
                        .anyMatch(
                                condition -> condition.path("message").asText().contains("not here"));
        });
    }

    void startWatching() {
        writes = trial.writes.size();
        conditions = stalled();
        events = db.all(Kind.EVENT).stream().filter(Refusals::isOurs).toList().size();
    }

    void assertSteady() {
        assertThat(trial.writes.subList(writes, trial.writes.size()))
                .as("a loop")
                .hasSizeLessThan(MOST_WRITES);
        assertThat(stalled()).as("flapping").isEqualTo(conditions);
        assertThat(db.all(Kind.EVENT))
                .filteredOn(Refusals::isOurs)
                .as("repeated Events")
                .hasSize(events);
        assertTheSetIsNoWorse();
    }

    /** A refusal that begins past the point of no return leaves the set as it was then. */
    private void assertTheSetIsNoWorse() {
        if (!trial.operation.name().equals("delete"))
            assertThat(SetState.of(db)).isIn(SetState.FINE, trial.whenStruck);
    }

    enum SetState {
        FINE,
        HELD,
        TERMINATING,
        ABSENT;

        static SetState of(Workload db) {
            return db.find(Kind.STATEFUL_SET, "db")
                    .map(set -> set.terminating()
                            ? TERMINATING
                            : UpdateStrategy.of(new SetSpec(set.spec())).mayBeOverride() ? HELD : FINE)
                    .orElse(ABSENT);
        }
    }

    /** A pod that refuses a new label or size is planned to be replaced instead, which is another outcome. */
    boolean leadsToARestart() {
        ApiProxy.Request struck = trial.struck();
        return struck.method().equals("PATCH")
                && struck.path().contains("/pods/")
                && !struck.body().contains("ownerReferences")
                && !struck.body().contains(Pod.REVISION)
                && !struck.body().contains(Keys.BRIDGE);
    }

    private static boolean isOurs(Stored event) {
        return event.json().at("/source/component").asText().equals(Keys.FIELD_MANAGER);
    }

    private List<JsonNode> stalled() {
        return resources().map(resource -> resource.anyCondition("Stalled")).toList();
    }

    private Stream<Stored> resources() {
        return Stream.of(Kind.STEADY_SET, Kind.POLICY, Kind.CHANGE).flatMap(kind -> db.all(kind).stream());
    }

    @Override
    public String toString() {
        return trial.toString();
    }
}
