package io.steadyset.cli;

import static java.util.Objects.requireNonNull;

import io.quarkus.picocli.runtime.annotations.TopCommand;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@TopCommand
@Command(
        name = "steadyset",
        mixinStandardHelpOptions = true,
        versionProvider = RootCommand.Version.class,
        subcommands = OperatorCommand.class,
        description = "Changes running StatefulSets, immutable fields included, with the fewest restarts.")
final class RootCommand implements Runnable {
    @CommandLine.Spec
    CommandLine.Model.@Nullable CommandSpec command;

    @Override
    public void run() {
        CommandLine line = requireNonNull(command).commandLine();
        line.usage(line.getOut());
    }

    @RegisterForReflection
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "steadyset " + ConfigProvider.getConfig().getValue("quarkus.application.version", String.class)
            };
        }
    }
}
