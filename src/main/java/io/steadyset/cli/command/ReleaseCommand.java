package io.steadyset.cli.command;

import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.model.Kind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "release",
        description = "Hands back a plain StatefulSet and removes the SteadySet, also with the operator gone.")
final class ReleaseCommand extends PluginCommand {
    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A SteadySet.")
    String name = "";

    @Option(names = "--dry-run", description = "Only say what would be done.")
    boolean dryRun;

    private final jakarta.enterprise.inject.Instance<LocalFinish> finish;

    ReleaseCommand(jakarta.enterprise.inject.Instance<LocalFinish> finish) {
        this.finish = finish;
    }

    @Override
    public Integer call() {
        Connection connection = connect();
        new Release(connection, finish.get(), screen(), dryRun)
                .of(Kind.STEADY_SET, connection.require(Kind.STEADY_SET, name));
        return 0;
    }
}
