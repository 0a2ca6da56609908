package io.steadyset.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Json;
import io.steadyset.model.Stored;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverviewTest {
    private static Stored migration(String outcome, int day, String volume) {
        var json = Json.object().put("kind", "VolumeMigration");
        json.putObject("metadata")
                .put("namespace", "a")
                .put("name", "m" + day)
                .put("creationTimestamp", "2026-01-0" + day + "T00:00:00Z");
        json.putObject("spec").put("statefulSetName", "db").put("volume", volume);
        json.putObject("status")
                .put("phase", outcome)
                .putArray("conditions")
                .addObject()
                .put("type", outcome)
                .put("status", "True");
        return new Stored.Any(json);
    }

    @ParameterizedTest
    @CsvSource({"3, data, false", "3, logs, true", "1, data, true"})
    void aFailureIsShownUntilALaterRequestForTheSameSucceeds(int day, String volume, boolean shown) {
        var resources = List.of(migration("Failed", 2, "data"), migration("Complete", day, volume));
        assertThat(String.join(" ", new Overview(List.of(), resources).lines()).contains("Failed"))
                .isEqualTo(shown);
    }
}
