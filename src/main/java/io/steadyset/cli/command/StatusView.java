package io.steadyset.cli.command;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Move;
import io.steadyset.cli.inventory.Findings;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.kubeconfig.ProxiedUsage;
import io.steadyset.cli.output.Screen;
import io.steadyset.migration.ClusterStorage;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.OneOff;
import io.steadyset.model.Pod;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeAutoscaler;
import io.steadyset.set.Observer;
import io.steadyset.set.dryrun.Successors;
import io.steadyset.set.health.Unreadiness;
import io.steadyset.set.plan.StuckPods;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines that {@code status} shows. */
record StatusView(Connection connection) {

    /** @param resource a SteadySet, a StatefulSetChange, or a StatefulSet that has neither */
    List<String> details(Stored resource) {
        String kind = resource.json().path("kind").asText();
        List<String> lines = new ArrayList<>(List.of(kind + " " + resource.namespace() + "/" + resource.name()
                + (kind.equals("StatefulSet") ? "" : ": " + phase(resource))));
        // What a change said of the set when it ended may be long out of date.
        if (!kind.equals("StatefulSet") && !resource.isTrue("Complete")) lines.addAll(progress(resource));
        if (kind.equals(Kind.AUTOSCALER.title()))
            return Stream.concat(lines.stream(), growths(new VolumeAutoscaler(resource.json())).stream())
                    .toList();
        if (Resource.of(resource).orElse(null) instanceof StatefulSetPolicy policy)
            return Stream.concat(lines.stream(), sets(policy).stream()).toList();
        SetName subject =
                Resource.of(resource).orElse(null) instanceof OneOff oneOff ? oneOff.set() : SetName.of(resource);
        if (PluginCommand.statusOf(resource) instanceof MigrationStatus migration)
            migration.claims.forEach(claim -> lines.add(claim.name + ": " + claim.state
                    + (claim.previous.isEmpty() ? "" : "; the old volume is " + claim.previous)));
        StatusCommand.migrationsOf(connection, subject.name()).stream()
                .filter(migration -> !migration.uid().equals(resource.uid()))
                .forEach(migration -> lines.add("VolumeMigration " + migration.name() + ": "
                        + migration.anyCondition("Ready").path("message").asText()));
        Observer observer = connection.observer();
        LiveSet set = observer.set(subject);
        if (set == null)
            return Stream.concat(lines.stream(), Stream.of("There is no StatefulSet at the moment."))
                    .toList();

        Snapshot snapshot = observer.podsAndClaims(set);
        Optional<StatefulSetPolicy> policy = observer.policy(set);
        policy.ifPresent(found -> lines.add("Under StatefulSetPolicy " + found.name()
                + (found.isTrue("Ready")
                        ? ""
                        : ", which is not ready: "
                                + found.anyCondition("Ready").path("message").asText())));
        if (policy.isEmpty() && set.optedIn() && set.label(Keys.OWNER).isEmpty()) lines.addAll(stuck(set, snapshot));
        List<List<String>> pods = new ArrayList<>(List.of(List.of("POD", "READY", "RESTARTS", "REVISION", "WHY")));
        ProxiedUsage usage = ProxiedUsage.of(
                connection.api(), snapshot.claims().isEmpty() ? Stream.empty() : snapshot.pods().stream());
        Set<String> full = ProxiedUsage.outOfSpace(connection.api(), snapshot.pods().stream());
        snapshot.pods()
                .forEach(pod -> pods.add(List.of(
                        pod.name(),
                        pod.terminating() ? "stopping" : pod.ready() ? "yes" : "no",
                        "" + pod.restartCount(),
                        pod.revision() + (pod.revision().equals(set.updateRevision()) ? "" : " (outdated)"),
                        Unreadiness.of(pod)
                                + (full.contains(pod.uid())
                                        ? "; its log says that no space is left on a device"
                                        : ""))));
        List<List<String>> claims = new ArrayList<>(List.of(List.of("CLAIM", "REQUESTED", "REAL", "CLASS", "USE")));
        Stream.concat(
                        snapshot.claimsOf(set.setSpec()).stream(),
                        new ClusterStorage(observer.cluster(), subject).previous().stream())
                .distinct()
                .forEach(claim -> claims.add(List.of(
                        claim.name(),
                        claim.request().text(),
                        claim.bound() ? claim.capacity().text() : "unbound",
                        requireNonNullElse(claim.storageClass(), ""),
                        usage.of(claim).map(ProxiedUsage::bar).orElse("-"))));
        for (List<List<String>> table : List.of(pods, claims)) {
            if (table.size() == 1) continue;
            lines.add("");
            lines.addAll(Screen.table(table));
        }
        if (!usage.gap().isEmpty()) lines.add(usage.gap());
        if (!full.isEmpty()
                || snapshot.claims().stream()
                        .flatMap(claim -> usage.of(claim).stream())
                        .anyMatch(reading -> reading.fullness() >= Findings.FULL_PERCENT))
            lines.add("For more room, see: kubectl steadyset volumes -n " + set.namespace() + " " + set.name());
        return lines;
    }

    /** Why the pods that are stuck on a superseded revision have not been replaced yet. */
    private List<String> stuck(LiveSet set, Snapshot snapshot) {
        List<Pod> pods = StuckPods.of(set, snapshot).replace().stream()
                .flatMap(name -> snapshot.pod(name).stream())
                .toList();
        if (pods.isEmpty()) return List.of();
        Optional<String> stalled = connection.observer().changesOf(SetName.of(set)).stream()
                .filter(change -> change.replacesStuckPods() && !change.finished() && change.isTrue("Stalled"))
                .map(change -> "StatefulSetChange " + change.name() + " is stalled: "
                        + change.condition("Stalled").path("message").asText())
                .findFirst();
        return List.of(new Successors(connection.cluster(), set)
                .refusal(set.setSpec(), pods.subList(0, 1))
                .map(problem -> problem.reason() + ": " + problem.message())
                .or(() -> stalled)
                .orElse(Names.few(pods.stream().map(Pod::name).toList())
                        + " must be replaced. If that lasts, see: kubectl events -n " + set.namespace()
                        + " --for statefulset/" + set.name()));
    }

    private static List<String> sets(StatefulSetPolicy policy) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("STATEFULSET", "REASON", "MESSAGE")));
        policy.readStatus()
                .sets
                .forEach(set -> rows.add(List.of(set.name(), set.reason(), requireNonNullElse(set.message(), ""))));
        return rows.size() == 1 ? List.of("No StatefulSet is selected.") : Screen.table(rows);
    }

    private static List<String> growths(VolumeAutoscaler autoscaler) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("CLAIM", "STATE", "FROM", "TO", "REASON", "AT")));
        autoscaler
                .readStatus()
                .growths
                .forEach(growth -> rows.add(List.of(
                        growth.name(),
                        growth.state().name(),
                        growth.from(),
                        growth.to(),
                        growth.reason().name(),
                        growth.at())));
        return Stream.concat(
                        Stream.of(autoscaler.condition("Ready").path("message").asText()),
                        rows.size() == 1 ? Stream.empty() : Screen.table(rows).stream())
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private static List<String> progress(Stored resource) {
        List<String> lines = new ArrayList<>();
        if (!isObserved(resource))
            lines.add(
                    "The operator has not seen this spec yet. If that lasts, check that it runs and watches this namespace.");
        PluginCommand.statusOf(resource)
                .operations()
                .filter(operation -> !(operation instanceof Move) && operation.phase() != ExpansionStatus.Phase.Done)
                .forEach(operation -> lines.add("Under way: " + operation.title() + ", " + operation.phase()));
        JsonNode ready = resource.anyCondition("Ready");
        if (ready.path("status").asText().equals("False"))
            lines.add(
                    ready.path("reason").asText() + ": " + ready.path("message").asText());
        for (String type : List.of("RestartPending", "ClaimsOversized", "ClaimsOutdated")) {
            if (resource.isTrue(type))
                lines.add(type + ": " + resource.condition(type).path("message").asText());
        }
        if (ApproveCommand.awaits(resource))
            lines.add("Next: kubectl steadyset approve -n " + resource.namespace() + " " + resource.name());
        if (Resource.of(resource).orElse(null) instanceof SteadySet steadySet
                && steadySet.readSpec().paused())
            lines.add("Next: kubectl steadyset resume -n " + resource.namespace() + " " + resource.name());
        return lines;
    }

    static boolean isObserved(Stored resource) {
        return resource.status().path("observedGeneration").asLong() == resource.generation();
    }

    private static String phase(Stored resource) {
        return resource.status().path("phase").asText("Unknown")
                + Stream.of("Complete", "Failed")
                        .filter(type -> resource.isTrue(type))
                        .map(type -> " (" + type + ")")
                        .collect(Collectors.joining());
    }
}
