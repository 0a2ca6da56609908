package io.steadyset.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "restart",
        description = "Restarts the pods of a SteadySet one by one, as kubectl rollout restart does for a StatefulSet.")
final class RestartCommand extends PluginCommand {
    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A SteadySet or a StatefulSet.")
    String name = "";

    @Override
    public Integer call() {
        Connection connection = connect();
        LiveSet set = new LiveSet(connection.require(Kind.STATEFUL_SET, name).json());
        // The annotation is the StatefulSet's, so that the SteadySet stays as its manifest has it.
        ObjectNode patch = Json.object();
        patch.withObject("/spec/template/metadata/annotations")
                .put(Keys.RESTARTED_AT, Instant.now().toString());
        connection.patch(Kind.STATEFUL_SET, set, patch);
        screen().line(
                        set.setSpec().ordinals().allMatch(set.setSpec()::rolls)
                                ? "Restarting " + name + ". To wait: kubectl steadyset wait -n " + set.namespace() + " "
                                        + name
                                : "Marked " + name
                                        + " for a restart, but its updateStrategy holds pods back. Those restart when you delete or release them.");
        return 0;
    }
}
