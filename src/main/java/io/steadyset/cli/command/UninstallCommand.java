package io.steadyset.cli.command;

import io.steadyset.api.Keys;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.labelled.pending.NamespaceMarks;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.disruption.ControllerHold;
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
    private static final String OURS = "app.kubernetes.io/name=steadyset";

    @Option(names = "--dry-run", description = "Only say what would be done.")
    boolean dryRun;

    private final jakarta.enterprise.inject.Instance<LocalFinish> finish;

    UninstallCommand(jakarta.enterprise.inject.Instance<LocalFinish> finish) {
        this.finish = finish;
    }

    @Override
    public Integer call() {
        Connection connection = connect();
        refuseUnderOlm(connection);
        Release release = new Release(connection, finish.get(), screen(), dryRun);
        // The webhook goes first, so that no new change is held.
        remove(connection, Kind.WEBHOOK);
        if (!dryRun) dropPendingChanges(connection);
        for (Kind kind : Kind.OURS) connection.list(kind, "").forEach(resource -> release.of(kind, resource));
        if (!dryRun
                && !connection.list(Kind.STEADY_SET, "").stream()
                        .allMatch(
                                left -> left.terminating() && !left.finalizers().contains(Keys.FINALIZER))) {
            throw new Failure("SteadySets have been created meanwhile; stop whatever applies them, and try again");
        }

        for (Kind kind : Kind.OURS) {
            connection
                    .api()
                    .get(Kind.CRD, "", kind.plural() + "." + Keys.GROUP)
                    .ifPresent(found -> delete(connection, Kind.CRD, new Stored.Any(found)));
        }
        // No further change or migration can be created now.
        // The operator still runs, and finishes any that was created meanwhile.
        if (!dryRun)
            PluginCommand.await("the last StatefulSetChange or VolumeMigration to go", Duration.ofMinutes(2), () -> {
                List<Kind> kinds = List.of(Kind.MIGRATION, Kind.CHANGE);
                kinds.forEach(kind -> connection.list(kind, "").forEach(left -> release.of(kind, left)));
                return kinds.stream().allMatch(kind -> connection.list(kind, "").isEmpty());
            });
        if (!dryRun) {
            // A set that was absent for its recreate has come back with its own.
            dropPendingChanges(connection);
            freeHeldPods(connection);
        }
        connection
                .api()
                .list(Kind.JOB, "", Keys.USAGE_PROBE)
                .forEach(job -> delete(connection, Kind.JOB, new Stored.Any(job)));
        List<Stored> releases = remove(connection, Kind.DEPLOYMENT).stream()
                .filter(deployment ->
                        !deployment.annotation("meta.helm.sh/release-name").isEmpty())
                .toList();
        remove(connection, Kind.CLUSTER_ROLE_BINDING);
        remove(connection, Kind.CLUSTER_ROLE);
        // Without its roles, an operator that is still stopping cannot put them back.
        if (!dryRun)
            optedIn(connection)
                    .filter(set -> !NamespaceMarks.removal(set).isEmpty())
                    .forEach(set ->
                            connection.write(Write.metadata(Kind.STATEFUL_SET, set, NamespaceMarks.removal(set))));
        if (!dryRun)
            for (ControllerHold hold : ControllerHold.values())
                connection
                        .api()
                        .list(Kind.POD, "", hold.label)
                        .forEach(pod -> connection.write(hold.labelling(new Pod(pod), false)));
        releases.forEach(deployment -> screen().line("For the rest, run: helm uninstall -n " + deployment.namespace()
                + " " + deployment.annotation("meta.helm.sh/release-name")));
        if (!releases.isEmpty()) return 0;
        if (connection.list(Kind.STATEFUL_SET, HOME).isEmpty()
                && connection.list(Kind.CLAIM, HOME).isEmpty()) {
            connection.api().list(Kind.NAMESPACE, "", OURS).stream()
                    .map(Stored.Any::new)
                    .filter(namespace -> namespace.name().equals(HOME))
                    .forEach(namespace -> delete(connection, Kind.NAMESPACE, namespace));
        } else {
            screen().line("The namespace " + HOME + " stays, because it holds StatefulSets or claims.");
        }
        return 0;
    }

    /** OLM would put back the operator, its webhook and its roles. */
    private static void refuseUnderOlm(Connection connection) {
        for (Stored version : connection.list(Kind.CSV, "")) {
            if (version.label("olm.copiedFrom").isEmpty()
                    && !version.terminating()
                    && version.spec()
                            .at("/customresourcedefinitions/owned")
                            .findValuesAsText("name")
                            .contains(Kind.STEADY_SET.plural() + "." + Keys.GROUP))
                throw new Failure(
                        "OLM still has the ClusterServiceVersion " + version.namespace() + "/" + version.name()
                                + ", and would bring the operator back. Delete its Subscription, then run: kubectl delete csv -n "
                                + version.namespace() + " " + version.name() + ". Then run this again");
        }
    }

    /** A migration that was removed by force leaves its swap on the volumes, and its finalizer on the pod. */
    private void freeHeldPods(Connection connection) {
        await(
                "the swap of the volumes with the label " + Keys.MIGRATION,
                Duration.ofMinutes(5),
                () -> finish.get().stepAbandonedSwaps(connection.cluster()));
        for (Stored pod : connection.api().metadataIfAllowed(Kind.POD, "")) {
            boolean placeholder = !pod.annotation(Keys.MIGRATING).isEmpty();
            if (!placeholder && !pod.finalizers().contains(Keys.MIGRATION)) continue;
            Stored freed = new Stored.Any(connection.write(Write.withoutFinalizer(Kind.POD, pod, Keys.MIGRATION)));
            if (placeholder) delete(connection, Kind.POD, freed);
            screen().line("Let go of pod " + pod.namespace() + "/" + pod.name() + ", which a migration held.");
        }
    }

    /** The operator would make a change of each again. */
    private static void dropPendingChanges(Connection connection) {
        optedIn(connection)
                .filter(set -> !set.annotation(Keys.WANTED).isEmpty())
                .forEach(set -> connection.patch(Kind.STATEFUL_SET, set, PendingChange.removal(set)));
    }

    private static Stream<LiveSet> optedIn(Connection connection) {
        return Stream.of(Keys.ENABLED, Keys.ENABLED_BY_NAMESPACE)
                .flatMap(key -> connection.api().list(Kind.STATEFUL_SET, "", key + "=true").stream())
                .map(LiveSet::new);
    }

    /** Removes the objects of this kind that the kustomize base or the chart made. */
    private List<Stored> remove(Connection connection, Kind kind) {
        List<Stored> ours = connection.api().list(kind, "", OURS).stream()
                .<Stored>map(Stored.Any::new)
                .toList();
        ours.forEach(object -> delete(connection, kind, object));
        return ours;
    }

    private void delete(Connection connection, Kind kind, Stored object) {
        if (!dryRun && !object.terminating()) connection.write(Write.deletion(kind, object));
        screen().line((dryRun ? "Would delete " : "Deleted ") + kind.plural() + "/" + object.name());
    }
}
