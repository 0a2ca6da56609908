package io.steadyset.dependent;

import static io.steadyset.testing.Manifests.*;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReplacementTest {

    @Test
    void keepsEveryFieldThatItIsNotToChangeEvenUnknownOnes() {
        LiveSet old = new LiveSet(asStatefulSet(steadySet(
                "db",
                replicas(7),
                with("/fromTheFuture", "{a: 1}"),
                with("/template/spec/fromTheFuture", "[x]"),
                with("/volumeClaimTemplates/0/spec/fromTheFuture", "true"))));
        SteadySetStatus status = new SteadySetStatus();
        status.recreation = new RecreationStatus(
                RecreationStatus.Phase.Creating,
                "",
                Cause.ServiceName,
                yaml("serviceName: peers"),
                null,
                "uid",
                "",
                Map.of(),
                List.of(),
                old.json(),
                null,
                null);
        RecreationStatus stored =
                Json.MAPPER.convertValue(Json.parse(Json.text(status)), SteadySetStatus.class).recreation;

        ObjectNode expected = Json.copy(old.spec());
        serviceName("peers")
                .andThen(with("/updateStrategy", "{type: OnDelete}"))
                .accept(expected);
        assertThat(Replacement.of(new LiveSet(stored.saved()), stored).spec()).isEqualTo(expected);
    }
}
