package io.steadyset.cli.manifest;

import io.steadyset.api.RestartOptions;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.RestartWindow;
import io.steadyset.model.Snapshot;
import io.steadyset.set.disruption.StopOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What a person should know before pods restart: their order, the leader, the hooks and the window. */
public final class RestartNotes {
    private RestartNotes() {}

    /** @param pods the names of those that restart */
    public static List<String> of(Connection connection, LiveSet set, RestartOptions options, Collection<String> pods) {
        if (pods.isEmpty()) return List.of();
        Snapshot snapshot = connection.observer().pods(set);
        Predicate<Pod> leader = StopOrder.leaders(options, null);
        List<String> order = snapshot.standingPods()
                .filter(pod -> pods.contains(pod.name()))
                .sorted(StopOrder.of(Pod::ordinal, Optional::of, pod -> !pod.ready(), leader))
                .map(Pod::name)
                .toList();
        List<String> notes = new ArrayList<>(List.of("Order: " + Names.few(order) + "."));
        List<String> leaders =
                snapshot.standingPods().filter(leader).map(Pod::name).toList();
        String handsOver = options.handOver() == null ? "" : " It hands over its role before it stops.";
        if (!leaders.isEmpty()) notes.add("The leader is " + Names.few(leaders) + ", and goes last." + handsOver);
        else if (options.leader() != null)
            notes.add(
                    "The operator asks restarts.leader before each stop, and moves the leader to the end." + handsOver);
        else if (options.lastPods() != null) notes.add("No pod has the labels of restarts.lastPods at the moment.");
        if (options.check() != null) notes.add("Before each stop, restarts.check has to pass on the other members.");
        if (options.window() != null)
            notes.add(new RestartWindow(options.window())
                    .opensAfter(Instant.now())
                    .map(opening -> "The window next opens at " + RestartWindow.text(opening) + ".")
                    .orElse("The window is open."));
        return notes;
    }
}
