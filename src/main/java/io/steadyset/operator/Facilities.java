package io.steadyset.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.autoscaling.usage.WatchedClaims;
import io.steadyset.kube.Api;
import io.steadyset.kube.HookCaller;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Settings;
import io.steadyset.operator.metrics.OperatorMetrics;
import jakarta.inject.Singleton;
import java.time.Clock;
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
        metrics.namespaces(watches::namespacesWithSets);
    }
}
