package io.steadyset.change;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.steadySet;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.ChangeStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.set.endpoints.Publisher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.LongPredicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The length of the quiet period, for a set with no rollout. */
class RecreateTimingTest {
    private static final Instant ASKED = Instant.EPOCH;

    private static LiveSet selecting(String app) {
        return new LiveSet(asStatefulSet(steadySet("db", replicas(0), app(app))));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # wanted selector, a Service awaits its labels, why slices are refused, usual seconds, seconds
            a, false,          , 15, 15
            a, true,           , 15, 15
            b, false,          , 15, 15
            b, true,           , 15, 3
            b, true,           , 1,  1
            b, true,  forbidden, 15, 0
            """)
    void isCutOnlyWhileAServiceAwaitsANewSelectorsLabels(
            String app, boolean awaitsLabels, String refusal, long usual, long seconds) {
        LiveSet set = selecting("a");
        SetSpec wanted = selecting(app).setSpec();
        Snapshot snapshot = Snapshot.of("db", set, List.of(), List.of(), List.of(), List.of());
        Publisher.Result published = new Publisher.Result(awaitsLabels, awaitsLabels, List.of(), refusal);
        ChangeStatus status = new ChangeStatus();
        LongPredicate waitsAfter = millis -> new RecreateTiming(set, snapshot, wanted, ASKED, ASKED.plusMillis(millis))
                .await(status, Duration.ofSeconds(usual), published)
                .isPresent();

        assertThat(waitsAfter).accepts(0, seconds * 1000);
        assertThat(waitsAfter).rejects(seconds * 1000 + 1);
    }
}
