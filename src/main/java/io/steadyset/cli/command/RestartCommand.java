package io.steadyset.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.RestartOptions;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.manifest.RestartNotes;
import io.steadyset.cli.output.Failure;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Write;
import io.steadyset.set.plan.HeldRollout;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restart",
        description =
                "Restarts the pods of a StatefulSet or a SteadySet one by one. Shows their order, asks on a terminal, and follows.",
        footer =
                "%nIf pods are waiting to restart already, --now and --force apply to that restart and begin no other.")
final class RestartCommand extends PluginCommand {
    @Parameters(paramLabel = "NAME", converter = ResourceName.class, description = "A StatefulSet or a SteadySet.")
    String name = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    @Option(names = "--now", description = "Wait for no window and no turn.")
    boolean now;

    @Option(
            names = "--force",
            paramLabel = "POD",
            description =
                    "Skip this pod's restart hooks and the pull of its image, once. A leader is then stopped with no hand-over.")
    @Nullable
    String force;

    @Option(
            names = "--wait",
            arity = "0..1",
            fallbackValue = "true",
            defaultValue = "true",
            description = "With --wait=false, return once the restart is asked for.")
    boolean waits;

    @Option(names = "--timeout", defaultValue = "30m", description = "How long to follow. The default is 30m.")
    Duration timeout = Duration.ZERO;

    @Override
    @SuppressWarnings("SystemConsoleNull") // The binary is built with a JDK that gives null without a terminal.
    public Integer call() throws IOException {
        Connection connection = connect();
        LiveSet set = new LiveSet(connection.require(Kind.STATEFUL_SET, name).json());
        RestartOptions options = connection.observer().options(set).restarts();
        Snapshot snapshot = connection.observer().pods(set);
        boolean underWay = !HeldRollout.outdated(set, snapshot, options).isEmpty()
                || !snapshot.surplus().isEmpty()
                || isStopping(connection);
        if (force != null && !underWay)
            throw new Failure("no pod of " + name + " is waiting to stop, so there is nothing to force");
        List<Pod> forced = force == null
                ? List.of()
                : List.of(snapshot.pod(force).orElseThrow(() -> new Failure(name + " has no pod " + force)));
        boolean begins = !underWay || (force == null && !now);
        List<String> restarting = snapshot.standingPods()
                .filter(pod -> set.setSpec().updates(pod.ordinal(), options))
                .map(Pod::name)
                .toList();
        if (begins)
            RestartNotes.of(connection, set, now ? options.withoutWindow() : options, restarting)
                    .forEach(screen()::line);
        if (!yes
                && System.console() != null
                && !confirms(
                        begins
                                ? "Restart " + name + "?"
                                : force == null ? "Go on with " + name + " now?" : "Skip the hooks of " + force + "?"))
            throw new Failure("nothing was changed");
        forced.forEach(pod -> connection.write(
                Write.annotation(Kind.POD, pod, Keys.FORCE, set.setSpec().templateDigest())));

        LiveSet marked = set;
        if (begins) {
            // The annotation is the StatefulSet's, so that a SteadySet stays as its manifest has it.
            ObjectNode patch = Json.object();
            patch.withObject("/spec/template/metadata/annotations")
                    .put(Keys.RESTARTED_AT, Instant.now().toString());
            marked = new LiveSet(connection.write(new Write.Patched(Kind.STATEFUL_SET, set, patch, false)));
        }
        String template = marked.setSpec().templateDigest();
        // After the edit, since the operator takes this mark from the pods of a set that has nothing to restart.
        if (now)
            snapshot.standingPods()
                    .filter(pod -> underWay || restarting.contains(pod.name()))
                    .forEach(pod -> hurry(connection, pod, template));
        screen().line(
                        !begins
                                ? "The restart of " + name + " that was waiting now "
                                        + (force == null
                                                ? "needs no window and no turn."
                                                : "skips the hooks of " + force + ".")
                                : set.setSpec()
                                                .ordinals()
                                                .allMatch(
                                                        ordinal -> set.setSpec().updates(ordinal, options))
                                        ? "Restarting " + name + "."
                                        : "Marked " + name
                                                + " for a restart, but its updateStrategy holds pods back. Those restart when you delete or release them.");
        if (waits && !(begins && restarting.isEmpty())) follow(connection);
        return 0;
    }

    private static void hurry(Connection connection, Pod pod, String template) {
        try {
            connection.write(Write.annotation(Kind.POD, pod, Keys.NOW, template));
        } catch (ApiError e) {
            // It has been replaced already.
            if (!e.outdated()) throw e;
        }
    }

    /** Whether a migration, a drain, a plan that restarts pods or the check of a last member is under way. */
    private boolean isStopping(Connection connection) {
        return !StatusCommand.migrationsOf(connection, name).isEmpty()
                || Stream.concat(
                                connection.steadySet(name).map(SteadySet::readStatus).stream(),
                                connection.observer().changesOf(new SetName(connection.namespace(), name)).stream()
                                        .filter(change -> !change.finished())
                                        .map(StatefulSetChange::readStatus))
                        .anyMatch(status -> status.stop != null
                                || status.drain != null
                                || (status.plan != null && !status.plan.done() && status.plan.restarts() > 0));
    }

    private void follow(Connection connection) {
        SetWatch watch = new SetWatch(connection, name, screen());
        await(
                name + "; see kubectl steadyset status " + name,
                timeout,
                () -> watch.isDone() || (watch.awaitsWindow() && !now));
        if (watch.awaitsWindow())
            screen().line("It goes on when the window opens. To go on now: kubectl steadyset restart -n "
                    + connection.namespace() + " " + name + " --now");
        else screen().verdict(name + " is as it was asked to be.", true);
    }
}
