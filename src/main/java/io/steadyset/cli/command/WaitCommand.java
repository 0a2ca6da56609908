package io.steadyset.cli.command;

import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description =
                "Waits until a StatefulSet has all that was asked of it, through any later edits, and its pods are updated and ready.",
        footer =
                "%nExits with 2 on the timeout, and at once if a change has failed, was rolled back or waits for approval.")
final class WaitCommand extends PluginCommand {
    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A StatefulSet or a SteadySet.")
    String name = "";

    @Option(names = "--timeout", defaultValue = "30m", description = "How long to wait. The default is 30m.")
    Duration timeout = Duration.ZERO;

    @Override
    public Integer call() {
        await(
                name + "; see kubectl steadyset status " + name,
                timeout,
                new SetWatch(connect(), name, screen())::isDone);
        screen().verdict(name + " is as it was asked to be.", true);
        return 0;
    }
}
