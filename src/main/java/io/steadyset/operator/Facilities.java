package io.steadyset.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.api.Status;
import io.steadyset.autoscaling.usage.WatchedClaims;
import io.steadyset.kube.Api;
import io.steadyset.kube.HookCaller;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Settings;
import io.steadyset.model.Kind;
import io.steadyset.model.SetName;
import io.steadyset.operator.metrics.OperatorMetrics;
import io.steadyset.operator.metrics.ResourceMetrics;
import io.steadyset.set.plan.PodFailure;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.health.Readiness;

/** What the reconcilers of all kinds share. */
@Singleton
public final class Facilities {
    public final LiveCluster cluster;
    public final Settings settings;
    public final Watches watches;
    public final SliceKeeper slices;
    public final WatchedClaims claims;
    public final Clock clock;
    final OperatorMetrics metrics;
    final ClusterAccess access;
    final HookCaller caller;
    final ConcurrencyLimit<Memory> limit;
    final FleetTurns turns;

    /** The sets that a reconcile is at work on, so that there is one reconcile at a time across the kinds. */
    final Set<Watches.Topic> busy = ConcurrentHashMap.newKeySet();

    Facilities(
            KubernetesClient client,
            Settings settings,
            OperatorMetrics metrics,
            @Readiness ClusterAccess access,
            HookCaller caller,
            Watches watches,
            SliceKeeper slices,
            WatchedClaims claims,
            Clock clock) {
        this.cluster = new LiveCluster(new Api(client), watches);
        this.settings = settings;
        this.watches = watches;
        this.slices = slices;
        this.claims = claims;
        this.clock = clock;
        this.metrics = metrics;
        this.access = access;
        this.caller = caller;
        this.limit = new ConcurrencyLimit<>(clock, settings.longestTurn());
        this.turns = new FleetTurns(settings.concurrentSets(), clock);
        metrics.namespaces(watches::namespacesWithSets);
    }

    /** Gives a plain set the metrics of a resource that has these failures. */
    public void showSet(SetName set, List<PodFailure> failures) {
        Status status = new Status();
        status.phase = failures.isEmpty() ? Status.Phase.Ready : Status.Phase.Stalled;
        ResourceMetrics own = metrics.of(Kind.STATEFUL_SET, set.namespace(), set.name());
        own.show(status);
        own.zombies(failures.stream().filter(PodFailure::zombie).count());
    }

    public void forgetSet(SetName set) {
        metrics.forget(Kind.STATEFUL_SET, set.namespace(), set.name());
    }
}
