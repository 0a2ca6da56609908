package io.steadyset.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Sets or clears {@code spec.paused}. */
abstract class PauseCommand extends PluginCommand {
    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A SteadySet.")
    String name = "";

    @Command(name = "pause", description = "Has the operator finish the step under way and then only report.")
    static final class Pause extends PauseCommand {}

    @Command(name = "resume", description = "Has the operator go on.")
    static final class Resume extends PauseCommand {}

    @Override
    public Integer call() {
        Connection connection = connect();
        boolean pause = this instanceof Pause;
        ObjectNode patch = Json.object();
        patch.putObject("spec").put("paused", pause ? Boolean.TRUE : null);
        connection.patch(Kind.STEADY_SET, connection.require(Kind.STEADY_SET, name), patch);
        screen().line((pause ? "Paused " : "Resumed ") + name + ".");
        return 0;
    }
}
