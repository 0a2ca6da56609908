package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.kube.Writer;
import io.steadyset.model.Kind;
import io.steadyset.testing.FakeDatabase;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** The base of the scenarios with a policy: a plain set of three, with a simulated database whose leader has the highest ordinal. */
abstract class PolicyScenario extends LabelledScenario {
    static final String NEVER = "window: {schedule: '0 0 29 2 *', duration: 1m}";

    final FakeDatabase database = new FakeDatabase();
    FakeDatabase.Members members;

    @BeforeAll
    static void needsAdmissionPolicies() {
        assumeTrue(Kubernetes.atLeast(30));
    }

    @AfterEach
    void stopTheDatabase() {
        db.all(Kind.POLICY).forEach(policy -> db.delete(Kind.POLICY, policy.name(), "Background"));
        database.close();
    }

    /** As a chart has it: with no label of ours, and no rollingUpdate in its strategy. */
    @SafeVarargs
    final ObjectNode chart(Consumer<ObjectNode>... edits) {
        ObjectNode manifest =
                labelled(database.members(), with("/updateStrategy", "{type: RollingUpdate}"), cpu("100m"));
        manifest.withObject("/metadata/labels").remove(Keys.ENABLED);
        for (Consumer<ObjectNode> edit : edits) edit.accept(manifest.withObject("/spec"));
        return manifest;
    }

    final Map<String, Workload.Identity> start(ObjectNode manifest) {
        var pods = install(Writer.APPLY, manifest);
        members = database.start(db, 2);
        return pods;
    }

    final void awaitDone() {
        db.awaitSetSettled();
        db.awaitCarriedOut();
        Wait.eventually(() -> assertThat(db.all(Kind.JOB)).isEmpty());
    }

    final void assertHistory(String... steps) {
        awaitDone();
        Wait.eventually(() -> assertThat(members.history).hasSizeGreaterThanOrEqualTo(steps.length));
        assertThat(members.history).containsExactly(steps);
    }

    final void assertOneSwitchover() {
        assertHistory("db-1", "db-0", "handed over", "db-2");
    }

    final void assertStays(Map<String, Workload.Identity> pods) {
        Wait.throughout(Duration.ofSeconds(2), () -> assertThat(db.identities()).isEqualTo(pods));
    }

    final String plugin(String... arguments) {
        return runPlugin("", arguments).orThrow();
    }
}
