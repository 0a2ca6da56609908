package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import io.quarkus.picocli.runtime.annotations.TopCommand;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@TopCommand
@Command(
        name = "kubectl steadyset",
        mixinStandardHelpOptions = true,
        versionProvider = RootCommand.Version.class,
        scope = ScopeType.INHERIT,
        description = "Changes running StatefulSets, immutable fields included, with the fewest restarts.",
        subcommands = {
            PlanCommand.class,
            StatusCommand.class,
            VolumesCommand.class,
            WaitCommand.class,
            ResizeCommand.class,
            MigrateCommand.class,
            ApproveCommand.class,
            CancelCommand.class,
            RestartCommand.class,
            PauseCommand.Pause.class,
            PauseCommand.Resume.class,
            ConvertCommand.class,
            AdoptCommand.class,
            ReleaseCommand.class,
            UninstallCommand.class,
            CompletionCommand.class,
            VersionCommand.class,
            OperatorCommand.class,
            CopyCommand.class,
            MeasureCommand.class,
            PrepareRemovalCommand.class
        })
public final class RootCommand extends PluginCommand {
    @Option(
            names = {"-n", "--namespace"},
            scope = ScopeType.INHERIT,
            description = "The namespace. The default is the context's.")
    @Nullable
    String namespace;

    @Option(names = "--context", scope = ScopeType.INHERIT, description = "The kubeconfig context.")
    @Nullable
    String context;

    @Option(
            names = "--kubeconfig",
            scope = ScopeType.INHERIT,
            paramLabel = "FILE",
            description = "The kubeconfig. The default is KUBECONFIG, then ~/.kube/config.")
    @Nullable
    String kubeconfig;

    @Override
    public Integer call() {
        requireNonNull(command).commandLine().usage(screen().out());
        return 0;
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
