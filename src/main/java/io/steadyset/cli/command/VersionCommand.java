package io.steadyset.cli.command;

import picocli.CommandLine.Command;

@Command(name = "version", description = "Prints the plugin's version.")
final class VersionCommand extends PluginCommand {
    @Override
    public Integer call() {
        screen().line(new RootCommand.Version().getVersion()[0]);
        return 0;
    }
}
