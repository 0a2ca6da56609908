package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.model.Write;
import io.steadyset.set.strategy.UpdateStrategy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "Withdraws what waits for approval or in line. What has been done stays.")
final class CancelCommand extends PluginCommand {
    private static final String MANIFEST = " If a manifest asks for it, take it out there too.";

    @Parameters(
            paramLabel = "NAME",
            converter = ResourceName.class,
            description = "A StatefulSet, a SteadySet, a StatefulSetChange or a VolumeMigration.")
    String name = "";

    @Override
    public Integer call() {
        Connection connection = connect();
        if (withdrawMigrations(connection)) return 0;
        if (connection.find(Kind.STEADY_SET, name).isPresent()) {
            await("the operator to plan the latest spec", Duration.ofSeconds(20), () -> revert(connection));
            return 0;
        }
        Optional<StatefulSetChange> named =
                connection.find(Kind.CHANGE, name).map(found -> new StatefulSetChange(found.json()));
        if (named.isEmpty() && connection.find(Kind.MIGRATION, name).isEmpty())
            connection.require(Kind.STATEFUL_SET, name);
        Withdrawal withdrawal =
                new Withdrawal(connection, named.map(StatefulSetChange::setName).orElse(name));
        List<StatefulSetChange> waiting = withdrawal.waiting().stream()
                .filter(change -> named.isEmpty() || change.name().equals(name))
                .toList();

        List<String> held = withdrawal.pendingChange(
                pending -> named.map(change -> change.label(Keys.AUTOMATIC).equals(pending.id()))
                        .orElse(true));
        if (!held.isEmpty())
            screen().line("Withdrew the pending change of " + String.join(", ", held) + "." + MANIFEST);
        for (StatefulSetChange change : waiting) {
            withdrawal.of(change);
            screen().line("Withdrew StatefulSetChange " + change.name() + ".");
        }
        if (held.isEmpty() && waiting.isEmpty()) throw nothingWaits(connection);
        if (!held.isEmpty()) sayWhatStays(connection, withdrawal.setName(), held);
        return 0;
    }

    private Stream<VolumeMigration> unfinished(Connection connection) {
        return connection.list(Kind.MIGRATION, connection.namespace()).stream()
                .map(found -> new VolumeMigration(found.json()))
                .filter(migration ->
                        (migration.name().equals(name) || migration.setName().equals(name))
                                && !migration.finished()
                                && !migration.terminating());
    }

    private boolean withdrawMigrations(Connection connection) {
        List<VolumeMigration> waiting = unfinished(connection)
                .filter(migration -> !migration.started() || ApproveCommand.awaits(migration))
                .toList();
        for (VolumeMigration migration : waiting) {
            connection.write(Write.deletion(Kind.MIGRATION, migration));
            screen().line("Withdrew VolumeMigration " + migration.name() + ".");
        }
        return !waiting.isEmpty();
    }

    private void sayWhatStays(Connection connection, String set, List<String> withdrawn) {
        if (withdrawn.equals(List.of("template")))
            screen().verdict(
                            "The fields that it was held for have changed already. If the same template is applied again, it may roll at once.",
                            false);
        // The change that was next in line may be recreating the set.
        String service = connection
                .find(Kind.STATEFUL_SET, set)
                .map(found -> new SetSpec(found.spec()).serviceName())
                .orElse("");
        if (withdrawn.contains("serviceName")
                && !service.isEmpty()
                && connection.find(Kind.SERVICE, service).isEmpty())
            screen().verdict(
                            "There is no Service " + service
                                    + " any more, so the pods have no DNS names. Roll the release back too.",
                            false);
    }

    /** A SteadySet's spec is the request, so the fields that wait go back to their live values. */
    private boolean revert(Connection connection) {
        Stored resource = connection.require(Kind.STEADY_SET, name);
        if (!StatusView.isObserved(resource)) return false;
        if (!ApproveCommand.awaits(resource)) throw nothingWaits(connection);
        SteadySetStatus status = new SteadySet(resource.json()).readStatus();
        if (status.origin == null)
            throw new Failure("a takeover waits; withdraw it with: kubectl steadyset release -n "
                    + connection.namespace() + " " + name);
        List<Change> gated = requireNonNull(status.plan).changes().stream()
                .filter(change -> change.approval() != null)
                .toList();

        LiveSet set = new LiveSet(connection.require(Kind.STATEFUL_SET, name).json());
        SetSpec live = set.setSpec();
        ObjectNode spec = Json.copy(resource.spec());
        for (Change change : gated) {
            if (change.cause() == Cause.VolumeSize) {
                new SetSpec(spec)
                        .claimTemplates().stream()
                                .filter(template -> change.field().startsWith(template.field()))
                                .forEach(template -> live.claimTemplate(template.name())
                                        .ifPresent(was -> ((ObjectNode) template.json())
                                                .withObject("/spec/resources/requests")
                                                .put("storage", was.request().text())));
            } else if (change.field().equals(UpdateStrategy.FIELD)) {
                UpdateStrategy.users(set, status).putOn(spec);
            } else if (change.cause() != Cause.Remount) {
                spec.set("template", live.template());
                if (!live.sameStructure(new SetSpec(spec)))
                    Stream.of("selector", SetSpec.CLAIM_TEMPLATES)
                            .forEach(field -> Json.put(spec, field, live.json().path(field)));
            }
        }
        if (spec.equals(resource.spec()))
            throw new Failure("what waits is no edit of the spec, and does nothing until it is approved");
        connection.write(Write.patchIfUnchanged(
                Kind.STEADY_SET, resource, Json.object().set("spec", Json.deepMergePatch(resource.spec(), spec))));
        screen().line("Put " + Names.few(gated.stream().map(Change::field).toList()) + " back as it is live."
                + MANIFEST);
        return true;
    }

    private Failure nothingWaits(Connection connection) {
        if (connection.observer().changesOf(new SetName(connection.namespace(), name)).stream()
                .anyMatch(change -> change.followsPolicy() && !change.finished()))
            return new Failure(name
                    + " has its new template already, and only its pods wait. To take that back: helm rollback, or kubectl rollout undo -n "
                    + connection.namespace() + " statefulset/" + name);
        return new Failure(name + " has no change that waits for approval or in line"
                + unfinished(connection)
                        .map(migration -> ". To stop the migration: kubectl delete volmig -n " + migration.namespace()
                                + " " + migration.name())
                        .findFirst()
                        .orElse(""));
    }
}
