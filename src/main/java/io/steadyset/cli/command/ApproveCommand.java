package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.PlanStatus;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.model.Json;
import io.steadyset.model.Resource;
import io.steadyset.model.Stored;
import io.steadyset.set.plan.PlanRecord;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "approve", description = "Shows the plan that waits for approval, then approves that plan.")
final class ApproveCommand extends PluginCommand {
    @Parameters(
            paramLabel = "NAME",
            converter = ResourceName.class,
            description = "A SteadySet, a StatefulSetChange, a VolumeMigration, or the StatefulSet that one is for.")
    String name = "";

    static boolean awaits(Stored resource) {
        PlanStatus plan = statusOf(resource).plan();
        return plan != null
                && !plan.done()
                && !resource.isTrue("Failed")
                && !PlanRecord.approved(plan, resource)
                && plan.changes().stream().anyMatch(change -> change.approval() != null);
    }

    private Stored find(Connection connection) {
        Stored named = StatusCommand.find(connection, name);
        return awaits(named)
                ? named
                : StatusCommand.migrationsOf(connection, name).stream()
                        .filter(ApproveCommand::awaits)
                        .map(Stored.class::cast)
                        .findFirst()
                        .orElse(named);
    }

    @Override
    public Integer call() {
        Connection connection = connect();
        await(
                "the operator to plan the latest spec",
                Duration.ofSeconds(20),
                () -> StatusView.isObserved(find(connection)));
        Stored resource = find(connection);
        if (!awaits(resource)) throw new Failure("nothing of " + name + " waits for approval");
        PlanStatus plan = requireNonNull(statusOf(resource).plan());
        screen().plan(plan);
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").put(Keys.APPROVE, plan.id());
        connection.patch(Resource.of(resource).orElseThrow().kind(), resource, patch);
        screen().line("Approved plan " + plan.id() + ".");
        return 0;
    }
}
