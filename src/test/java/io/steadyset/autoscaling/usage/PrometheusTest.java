package io.steadyset.autoscaling.usage;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Size;
import io.steadyset.model.WatchedClaim;
import java.time.Instant;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PrometheusTest {
    private static String series(String name, String claim, String node, String values) {
        return "{metric: {__name__: kubelet_volume_stats_%s, namespace: ns, persistentvolumeclaim: %s, node: %s}, values: %s}"
                .formatted(name, claim, node, values);
    }

    @Test
    void aReadingIsTheLatestWholeScrapeOfAClaim() {
        var readings = Prometheus.readings(yaml("data: {result: ["
                        + String.join(
                                ", ",
                                series("used_bytes", "moved", "old", "[[100, '900']]"),
                                series("capacity_bytes", "moved", "old", "[[100, '1000']]"),
                                series("used_bytes", "moved", "new", "[[130, '1'], [160.5, '9e+02']]"),
                                series("capacity_bytes", "moved", "new", "[[130, '1'], [160.5, '2000']]"),
                                series("used_bytes", "between", "new", "[[100, '100'], [160, '900']]"),
                                series("capacity_bytes", "between", "new", "[[100, '1000'], [160, '1000']]"),
                                series("inodes", "between", "new", "[[100, '1000']]"),
                                series("used_bytes", "torn", "new", "[[100, '900']]"),
                                series("capacity_bytes", "torn", "new", "[[160, '1000']]"),
                                series("used_bytes", "unknown", "new", "[[160, 'NaN']]"),
                                series("capacity_bytes", "unknown", "new", "[[160, '1000']]"))
                        + "]}")
                .at("/data/result"));
        assertThat(readings).containsOnlyKeys("ns/moved", "ns/between");
        assertThat(readings.get("ns/between").percent())
                .as("where a scrape came between two queries")
                .isEqualTo(10);
        assertThat(readings.get("ns/moved").time()).isEqualTo(Instant.ofEpochMilli(160_500));
        assertThat(readings.get("ns/moved").percent()).isEqualTo(45);

        Function<Integer, WatchedClaim> madeAt = second -> new WatchedClaim(
                "ns", "db", "moved", "u", Instant.ofEpochSecond(second), Size.ZERO, Size.ZERO, null, false);
        assertThat(madeAt.apply(150).in(readings)).isNotNull();
        assertThat(madeAt.apply(170).in(readings))
                .as("for a namesake that was made after the scrape")
                .isNull();
    }
}
