package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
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
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The webhook holds an edit of a labelled set although the API server fails the webhook's own reads. */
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
        configuration.path("webhooks").forEach(webhook -> ((ObjectNode) webhook).put("timeoutSeconds", 15));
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
        db.tryKubectl(manifest("1Gi"), "apply", "-f", "-").orThrow();
        db.awaitSetSettled();
        var pods = db.identities();

        proxy.control(db, request -> trouble);
        String answer = db.tryKubectl(manifest("2Gi"), "apply", "-f", "-").orThrow();
        proxy.control(db, request -> Fate.PASS);

        assertThat(answer).contains("applies volumeClaimTemplates in the background", "could not finish checking");
        db.awaitCarriedOut();
        assertThat(db.capacities()).containsOnly("2Gi");
        assertThat(db.identities()).isEqualTo(pods);
    }

    private static String manifest(String size) {
        ObjectNode set = asStatefulSet(steadySet("db", replicas(1), size(size)));
        set.withObject("/metadata/labels").put(OWN_OPERATOR, NAME).put(Keys.ENABLED, "true");
        return Json.text(set);
    }
}
