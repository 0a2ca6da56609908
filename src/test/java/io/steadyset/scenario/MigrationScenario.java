package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.storageClass;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.model.Kind;
import io.steadyset.testing.MovedVolumes;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The base of the migration scenarios, in which volumes are folders and the copy is real. */
abstract class MigrationScenario extends Scenario {
    static final String ALLOWED = "allowRestarts: true";

    MovedVolumes volumes;

    @BeforeEach
    void watchVolumes() {
        volumes = new MovedVolumes(db);
    }

    @AfterEach
    void stopWatching() {
        if (volumes == null) return;
        volumes.close();
        SimulatedDisks.BEFORE_JOB.remove(db.namespace());
    }

    /** A running SteadySet whose template has become smaller, and of another class. */
    @SafeVarargs
    final Map<String, Workload.Identity> outdated(Consumer<ObjectNode>... edits) {
        var pods = running(edits);
        db.edit(size("500Mi"), storageClass("fixed")).awaitReady();
        return pods;
    }

    /** Runs the action once, as the first Job of that stage starts. Its copy waits meanwhile. */
    final CompletableFuture<Void> during(CopyStage stage, Runnable action) {
        CompletableFuture<Void> reached = new CompletableFuture<>();
        CompletableFuture<Void> done = reached.thenRun(action);
        SimulatedDisks.BEFORE_JOB.put(db.namespace(), started -> {
            if (started == stage) reached.complete(null);
        });
        return done.orTimeout(3 * Wait.limit().toSeconds(), TimeUnit.SECONDS);
    }

    final void liftFinalizer(String pod) {
        db.modify(Kind.POD, pod, found -> found.withObject("/metadata").remove("finalizers"));
    }

    final void assertWhole() {
        db.awaitSetSettled();
        volumes.assertNothingLeft();
        volumes.assertNoWriteLost();
    }

    final void assertMoved(String... claims) {
        assertWhole();
        assertThat(volumes.previous())
                .extracting(claim -> claim.annotation(Keys.PREVIOUS_OF))
                .containsExactly(claims);
        for (String claim : claims) assertThat(db.claim(claim).storageClass()).isEqualTo("fixed");
    }
}
