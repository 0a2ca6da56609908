package io.steadyset.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.manifest.Conversion;
import io.steadyset.cli.output.Failure;
import io.steadyset.kube.Writer;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ownership;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.plan.Pruning;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "adopt",
        description =
                "Takes over a live StatefulSet, first marking it so that Helm, Argo CD and Flux do not delete it.")
final class AdoptCommand extends PluginCommand {

    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A StatefulSet.")
    String name = "";

    @Override
    public Integer call() {
        Connection connection = connect();
        Stored set = connection.require(Kind.STATEFUL_SET, name);
        if (connection.find(Kind.STEADY_SET, name).isPresent())
            throw new Failure("there is a SteadySet " + name + " already");
        Ownership.otherOwner(set).ifPresent(owner -> {
            throw new Failure("StatefulSet " + name + " belongs to " + owner);
        });

        // The SteadySet keeps Helm's marks, so that a release which now renders a SteadySet finds this one as its own.
        ObjectNode resource = Conversion.toSteadySet(set);
        resource.withObject("/metadata").remove("finalizers");
        resource.withObject("/metadata/annotations").remove("argocd.argoproj.io/tracking-id");
        for (Pruning tool : Pruning.values())
            resource.withObject("/metadata/annotations").remove(tool.annotation);
        if (resource.at("/spec/template/metadata/annotations") instanceof ObjectNode annotations)
            annotations.remove(Keys.RESTARTED_AT);
        // Whoever scales the set, such as an autoscaler, goes on doing so.
        if (set.metadata().findValuesAsText("subresource").contains("scale"))
            resource.withObject("/spec").remove("replicas");
        connection.asUser().dryRun(Write.created(Kind.STEADY_SET, resource));

        ObjectNode marks = Json.object();
        for (Pruning tool : Pruning.values())
            marks.withObject("/metadata/annotations").put(tool.annotation, tool.keeping(set));
        connection.patch(Kind.STATEFUL_SET, set, marks);
        // Whoever applies the StatefulSet will apply the SteadySet,
        // and would conflict with any other manager of its fields.
        new LiveSet(set.json())
                .applier()
                .ifPresentOrElse(
                        applier -> new Writer(connection
                                        .api()
                                        .as(Names.encode(applier.path("manager").asText())))
                                .write(new Write.Applied(Kind.STEADY_SET, new Stored.Any(resource))),
                        () -> connection.write(Write.created(Kind.STEADY_SET, resource)));
        await(
                "the operator to take " + name + " over; see kubectl steadyset status " + name,
                Duration.ofMinutes(1),
                () -> connection
                        .require(Kind.STATEFUL_SET, name)
                        .ownedBy(connection.require(Kind.STEADY_SET, name).uid()));
        screen().verdict(
                        "Adopted " + name
                                + ". Change its manifest to a SteadySet now, or render it through kubectl steadyset convert.",
                        true);
        if (new LiveSet(set.json()).manualRestarts())
            screen().verdict(
                            "A SteadySet does not go by " + Keys.RESTARTS
                                    + ". To keep approving restarts, give its manifest restarts.policy: Manual.",
                            false);
        return 0;
    }
}
