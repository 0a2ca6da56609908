package io.steadyset.cli.command;

import io.steadyset.api.Keys;
import io.steadyset.migration.copy.Utilities;
import io.steadyset.model.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** What an autoscaler's Job runs. Each line of its log has the usage of its volume, in the fields of a kubelet's summary. */
@Command(name = "measure", hidden = true)
final class MeasureCommand extends PluginCommand {
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    @Parameters
    Duration time = Duration.ZERO;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Instant end = Instant.now().plus(time);
        while (Instant.now().isBefore(end)) {
            screen().out()
                    .println(Json.text(Utilities.usage(Path.of(Keys.MOUNTS, "measured"))
                            .put(
                                    "time",
                                    Instant.now()
                                            .truncatedTo(ChronoUnit.SECONDS)
                                            .toString())));
            Thread.sleep(INTERVAL.toMillis());
        }
        return 0;
    }
}
