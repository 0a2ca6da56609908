package io.steadyset.migration;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.kube.Api;
import io.steadyset.kube.DirectStep;
import io.steadyset.kube.Events;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Settings;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Kind;
import io.steadyset.model.MigrationMarks;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.operator.LeaderTask;
import io.steadyset.operator.Watches;
import io.steadyset.step.Step;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Looks after what no VolumeMigration stands for any more: swaps, the {@link Remains} of a move, and the volumes that were moved out. */
@Singleton
final class MoveKeeper implements LeaderTask {
    private static final Logger LOG = Logger.getLogger(MoveKeeper.class);
    private static final long SECONDS = 3;

    /** A swap whose pod and claims have all gone shows only on its volumes, which are not watched. */
    private static final Duration BETWEEN_LISTS = Duration.ofMinutes(1);

    private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
    private final Clock clock;
    private final LiveCluster cluster;
    private final Watches watches;
    private final Settings settings;

    private Instant nextList = Instant.EPOCH;
    private final Set<String> warned = new HashSet<>();

    /** For each claim of a volume that was moved out, the version of its successor that it was last compared with. */
    private final Map<Watches.Topic, String> compared = new HashMap<>();

    MoveKeeper(KubernetesClient client, Watches watches, Settings settings, Clock clock) {
        this.cluster = new LiveCluster(new Api(client), watches);
        this.watches = watches;
        this.settings = settings;
        this.clock = clock;
    }

    @Override
    public void start() {
        var unused = worker.scheduleWithFixedDelay(() -> attempt(this::sweep), 0, SECONDS, TimeUnit.SECONDS);
    }

    private void compareWithSuccessors() {
        Map<Watches.Topic, Watches.Topic> previous = watches.previousClaims();
        compared.keySet().retainAll(previous.keySet());
        previous.forEach((old, successor) -> attempt(() -> {
            String version = watches.version(successor);
            if (version.equals(compared.get(old))) return;
            cluster.get(Kind.CLAIM, old.namespace(), old.name())
                    .map(Claim::new)
                    .ifPresent(claim -> Disposal.protectSuccessor(stepFor(claim, "PersistentVolumeClaim"), claim));
            compared.put(old, version);
        }));
    }

    private void sweep() {
        compareWithSuccessors();
        Map<String, List<VolumeMigration>> migrations = new HashMap<>();
        List<Watches.Topic> suspects = new ArrayList<>();
        watches.markedForMoves()
                .forEach((topic, object) -> attempt(() -> {
                    if (!Remains.isNeeded(object, migrations.computeIfAbsent(topic.namespace(), this::migrationsIn)))
                        suspects.add(topic);
                }));
        if (suspects.isEmpty() && clock.instant().isBefore(nextList)) return;
        nextList = clock.instant().plus(BETWEEN_LISTS);
        Set<String> swapping = new AbandonedSwaps(cluster, clock, this::warn).step(settings::watches);
        if (swapping.isEmpty()) warned.clear();
        else nextList = Instant.EPOCH;
        suspects.stream()
                .filter(topic -> !swapping.contains(topic.namespace()))
                .forEach(topic -> attempt(() -> clear(topic)));
    }

    /** There is no resource to stall, so the set gets a Warning. */
    private void warn(Volume.SwapRecord swap, Problem problem) {
        String message = Names.printable("The swap of the deleted VolumeMigration " + swap.migration()
                + " cannot go on: " + problem.cause() + ". " + problem.remedy());
        if (!warned.add(swap.namespace() + message)) return;
        cluster.find(Kind.STATEFUL_SET, swap.namespace(), swap.statefulSet())
                .ifPresentOrElse(
                        set -> new Events(cluster.api(), clock)
                                .toSet(set, true, problem.reason().name(), message),
                        () -> LOG.warnf("%s/%s: %s", swap.namespace(), swap.statefulSet(), message));
    }

    private void clear(Watches.Topic topic) {
        Stored object = cluster.get(topic.kind(), topic.namespace(), topic.name())
                .map(Stored.Any::new)
                .orElse(null);
        if (object == null
                || !MigrationMarks.anyOn(object)
                || Remains.isNeeded(object, migrationsIn(topic.namespace()))) return;
        if (topic.kind() == Kind.POD) Remains.clear(new Pod(object.json()), stepFor(object, "Pod"));
        else Remains.clear(new Claim(object.json()), stepFor(object, "PersistentVolumeClaim"));
    }

    /** Its Events go to this object. */
    private Step stepFor(Stored object, String kind) {
        return new DirectStep(
                cluster,
                clock,
                (reason, message) -> new Events(cluster.api(), clock)
                        .send("v1", kind, object, reason.isWarning(), reason.name(), message));
    }

    private List<VolumeMigration> migrationsIn(String namespace) {
        return cluster.list(Kind.MIGRATION, namespace, "").stream()
                .map(VolumeMigration::new)
                .toList();
    }

    private static void attempt(Runnable work) {
        try {
            work.run();
        } catch (ApiError e) {
            LOG.debugf("Remains of a migration not cleared: %s", e.getMessage());
        } catch (RuntimeException fault) {
            LOG.error("Remains of a migration not cleared", fault);
        }
    }
}
