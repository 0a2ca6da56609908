package io.steadyset.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.controller.LocalFinish;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Stored;
import io.steadyset.pending.PendingChange;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "uninstall",
        description = "Releases every SteadySet in the cluster, then removes the operator. Stops no pod of theirs.")
final class UninstallCommand extends PluginCommand {
    private static final String HOME = "steadyset-system";
    private static final String OURS = "?labelSelector=" + Names.encode("app.kubernetes.io/name=steadyset");
    private static final String RBAC = "apis/rbac.authorization.k8s.io/v1/";

    @Option(names = "--dry-run", description = "Only say what would be done.")
    boolean dryRun;

    private final jakarta.enterprise.inject.Instance<LocalFinish> finish;

    UninstallCommand(jakarta.enterprise.inject.Instance<LocalFinish> finish) {
        this.finish = finish;
    }

    @Override
    public Integer call() {
        Connection connection = connect();
        Release release = new Release(connection, finish.get(), screen(), dryRun);
        // The webhook goes first, so that no new change is held.
        remove(connection, Kind.WEBHOOK.path(""));
        if (!dryRun) dropPendingChanges(connection);
        for (Kind kind : List.of(Kind.CHANGE, Kind.STEADY_SET))
            connection.list(kind, "").forEach(resource -> release.of(kind, resource));
        if (!dryRun
                && !connection.list(Kind.STEADY_SET, "").stream()
                        .allMatch(
                                left -> left.terminating() && !left.finalizers().contains(Keys.FINALIZER))) {
            throw new Failure("SteadySets have been created meanwhile; stop whatever applies them, and try again");
        }

        String home = "namespaces/" + HOME + "/";
        for (Kind kind : List.of(Kind.CHANGE, Kind.STEADY_SET)) {
            connection
                    .api()
                    .get(Kind.CRD, "", kind.plural() + "." + Keys.GROUP)
                    .ifPresent(found -> delete(connection, Kind.CRD.path(""), new Stored.Any(found)));
        }
        // None can be created any more, and the operator is still there for one that was made meanwhile.
        if (!dryRun)
            PluginCommand.await("the last StatefulSetChange to go", Duration.ofMinutes(2), () -> {
                connection.list(Kind.CHANGE, "").forEach(left -> release.of(Kind.CHANGE, left));
                return connection.list(Kind.CHANGE, "").isEmpty();
            });
        Stream.of("apis/apps/v1/" + home + "deployments", RBAC + "clusterrolebindings", RBAC + "clusterroles")
                .forEach(path -> remove(connection, path));
        if (connection.list(Kind.STATEFUL_SET, HOME).isEmpty()
                && connection.list(Kind.CLAIM, HOME).isEmpty()) {
            connection
                    .api()
                    .read("api/v1/namespaces" + OURS)
                    .path("items")
                    .valueStream()
                    .map(item -> new Stored.Any((ObjectNode) item))
                    .filter(namespace -> namespace.name().equals(HOME))
                    .forEach(namespace -> delete(connection, "api/v1/namespaces", namespace));
        } else {
            screen().line("The namespace " + HOME + " stays, because it holds StatefulSets or claims.");
        }
        return 0;
    }

    /** The operator would make a change of each again. */
    private static void dropPendingChanges(Connection connection) {
        connection.api().list(Kind.STATEFUL_SET, "", Keys.ENABLED + "=true").stream()
                .map(LiveSet::new)
                .filter(set -> !set.annotation(Keys.WANTED).isEmpty())
                .forEach(set -> connection.patch(Kind.STATEFUL_SET, set, PendingChange.removal(set)));
    }

    /** Those of a collection that the kustomize base made. */
    private void remove(Connection connection, String path) {
        connection
                .api()
                .read(path + OURS)
                .path("items")
                .forEach(item -> delete(connection, path, new Stored.Any((ObjectNode) item)));
    }

    private void delete(Connection connection, String path, Stored object) {
        if (!dryRun && !object.terminating())
            connection
                    .api()
                    .send(
                            "DELETE",
                            path + "/" + Names.encode(object.name()),
                            Api.JSON,
                            Json.object().put("propagationPolicy", "Background"));
        screen().line((dryRun ? "Would delete " : "Deleted ") + path.substring(path.lastIndexOf('/') + 1) + "/"
                + object.name());
    }
}
