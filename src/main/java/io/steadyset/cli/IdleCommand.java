package io.steadyset.cli;

import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** What an autoscaler's Job runs while the kubelet measures its volume. */
@Command(name = "idle", hidden = true)
final class IdleCommand extends PluginCommand {
    @Parameters
    Duration time = Duration.ZERO;

    @Override
    public Integer call() throws InterruptedException {
        Thread.sleep(time.toMillis());
        return 0;
    }
}
