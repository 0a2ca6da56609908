package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ApiProxy.Fate;
import io.steadyset.testing.LocalWebhook;
import io.steadyset.testing.OperatorProcess;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What becomes of an edit of a labelled set while the API server fails the webhook's own reads. */
class TroubledServerIT extends Scenario {
    private static final String NAME = "troubled";

    private static ApiProxy proxy;
    private static OperatorProcess operator;

    @BeforeAll
    static void start() {
        proxy = new ApiProxy(CLUSTER);
        operator = LocalWebhook.named(
                        CLUSTER, NAME, Map.of("STEADYSET_SELECTOR", OWN_OPERATOR + "=" + NAME), proxy.kubeconfig)
                .operator();
        ObjectNode configuration = CLUSTER.api.get(Kind.WEBHOOK, "", NAME).orElseThrow();
        configuration.path("webhooks").forEach(webhook -> ((ObjectNode) webhook).put("timeoutSeconds", 25));
        CLUSTER.api.replace(Kind.WEBHOOK, configuration);
    }

    @AfterAll
    static void stop() {
        operator.close();
        proxy.close();
    }

    static List<Fate> troubles() {
        return List.of(Fate.DROP, new Fate(false, 429), Fate.STALL);
    }

    @ParameterizedTest
    @MethodSource("troubles")
    void theEditIsHeldAndCarriedOut(Fate trouble) {
        LocalWebhook.cover(db, NAME);
        db.tryKubectl(manifest(size("1Gi")), "apply", "-f", "-").orThrow();
        db.awaitSetSettled();
        var pods = db.identities();

        proxy.control(db, request -> trouble);
        String answer = db.tryKubectl(manifest(size("2Gi")), "apply", "-f", "-").orThrow();
        proxy.control(db, request -> Fate.PASS);

        assertThat(answer).contains("applies volumeClaimTemplates in the background", "could not finish checking");
        db.awaitCarriedOut();
        assertThat(db.capacities()).containsOnly("2Gi");
        assertThat(db.identities()).isEqualTo(pods);
    }

    static List<Consumer<ObjectNode>> editsThatActAtOnce() {
        return List.of(
                app("other"),
                serviceName("peers"),
                size("2Gi").andThen(image("app:2")),
                with("/template/spec/containers/0/volumeMounts", "null"));
    }

    @ParameterizedTest
    @MethodSource("editsThatActAtOnce")
    void anEditThatWouldActAtOnceIsRefusedWhole(Consumer<ObjectNode> edit) {
        LocalWebhook.cover(db, NAME);
        db.tryKubectl(manifest(size("1Gi")), "apply", "-f", "-").orThrow();
        db.awaitSetSettled();
        var spec = db.set().spec();

        proxy.control(db, request -> Fate.DROP);
        String answer = db.tryKubectl(manifest(size("1Gi").andThen(edit)), "apply", "-f", "-")
                .output();
        proxy.control(db, request -> Fate.PASS);

        assertThat(answer).contains("could not finish checking this request. Try again.");
        assertThat(db.set().spec()).isEqualTo(spec);
        assertThat(db.set().annotation(Keys.WANTED)).isEmpty();
    }

    private static String manifest(Consumer<ObjectNode> edit) {
        ObjectNode set = asStatefulSet(steadySet("db", replicas(1), edit));
        set.withObject("/metadata/labels").put(OWN_OPERATOR, NAME).put(Keys.ENABLED, "true");
        return Json.text(set);
    }
}
