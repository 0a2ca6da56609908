package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import java.io.File;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A StatefulSet that stays one: its own tool edits the immutable fields, through the webhook. */
@org.junit.jupiter.api.Order(5)
class LabelledSetIT extends KustomizeInstall {
    private static final String CHART = "src/test/resources/chart";

    /** Deploys with a size and a serviceName. */
    private interface Deploy extends BiConsumer<String, String> {}

    static List<String> helms() {
        return List.of(
                System.getenv().getOrDefault("STEADYSET_E2E_HELM", "helm").split(File.pathSeparator, -1));
    }

    @ParameterizedTest
    @MethodSource("helms")
    void withHelm(String helm) {
        String onFailure =
                Programs.run("", helm, "version", "--short").orThrow().startsWith("v3")
                        ? "--atomic"
                        : "--rollback-on-failure";
        Consumer<String> run = arguments -> Programs.run(
                        "",
                        Stream.concat(
                                        Stream.of(
                                                helm,
                                                "--kubeconfig",
                                                CLUSTER.kubeconfig.toString(),
                                                "-n",
                                                db.namespace()),
                                        Stream.of((arguments + " --wait").split(" ", -1)))
                                .toArray(String[]::new))
                .orThrow();
        exercise(
                (size, service) -> run.accept("upgrade --install db " + CHART + " " + onFailure + " --set image="
                        + BUSYBOX + ",size=" + size + ",serviceName=" + service),
                () -> run.accept("rollback db"));
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true", "true, true"})
    void withKubectl(boolean serverSide, boolean selfHeal) {
        AtomicReference<String> manifest = new AtomicReference<>();
        AtomicBoolean healing = new AtomicBoolean(selfHeal);
        AtomicInteger reapplied = new AtomicInteger();
        var turn = new java.util.concurrent.locks.ReentrantLock(true);
        Function<String, Programs.Result> apply = next -> {
            turn.lock();
            try {
                if (next != null) manifest.set(next);
                return manifest.get() == null
                        ? null
                        : db.tryKubectl(manifest.get(), "apply", "--server-side=" + serverSide, "-f", "-");
            } finally {
                turn.unlock();
            }
        };
        Deploy deploy = (size, service) -> {
            ObjectNode set = asStatefulSet(
                    busybox(size(size), serviceName(service), with("/updateStrategy", "{type: RollingUpdate}")));
            set.withObject("/metadata/labels").put(Keys.ENABLED, "true");
            apply.apply(Json.text(set)).orThrow();
            if (reapplied.compareAndSet(0, 1)) {
                new Thread(() -> {
                            // A single attempt may be turned away while the set is absent.
                            while (healing.get() && reapplied.incrementAndGet() < 20_000) {
                                var unused = apply.apply(null);
                            }
                        })
                        .start();
            }
        };
        try {
            exercise(deploy, () -> deploy.accept("2Gi", "db"));
        } finally {
            healing.set(false);
        }
        assertThat(reapplied.get() > 20).isEqualTo(selfHeal);
    }

    private void exercise(Deploy deploy, Runnable rollBack) {
        deploy.accept("1Gi", "db");
        // Only the live set has this, so a set made from the manifest would replace the pods.
        db.kubectl("rollout", "restart", "statefulset/db");
        db.awaitSetSettled();
        var pods = db.identities();

        deploy.accept("2Gi", "db");
        awaitApplied("2Gi", "db");
        deploy.accept("3Gi", "db");
        awaitApplied("3Gi", "db");
        rollBack.run();
        awaitApplied("2Gi", "db");
        deploy.accept("2Gi", "peers");
        awaitApplied("2Gi", "peers");
        deploy.accept("2Gi", "peers");

        db.awaitSetSettled();
        assertThat(db.identities()).isEqualTo(pods);
        assertThat(db.capacities()).containsOnly("3Gi");
        assertThat(mebibytes(db, "db-0")).isGreaterThan(2800);
        assertThat(db.set().metadata().findValuesAsText("manager")).doesNotContain(Keys.FIELD_MANAGER);
        assertThat(db.set().setSpec().onDelete()).isFalse();
    }

    private void awaitApplied(String size, String service) {
        Wait.eventually(() -> {
            assertThat(db.all(Kind.CHANGE))
                    .isNotEmpty()
                    .allSatisfy(change -> assertThat(change.condition("Complete"))
                            .as("%s", change.status())
                            .isNotEmpty());
            assertThat(db.set().setSpec().claimTemplates().get(0).request().text())
                    .isEqualTo(size);
            assertThat(db.set().setSpec().serviceName()).isEqualTo(service);
            assertThat(db.set().annotation(Keys.WANTED)).isEmpty();
        });
    }
}
