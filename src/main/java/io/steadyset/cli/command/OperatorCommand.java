package io.steadyset.cli.command;

import io.javaoperatorsdk.operator.Operator;
import io.quarkus.runtime.Quarkus;
import io.steadyset.autoscaling.usage.UsagePoller;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.operator.ClusterAccess;
import io.steadyset.operator.LeaderElection;
import io.steadyset.webhook.Webhook;
import jakarta.enterprise.inject.Instance;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import picocli.CommandLine.Command;

/** Waits until the cluster can be worked on, starts the operator, and goes on checking. */
@Command(
        name = "operator",
        description = "Runs the operator, on the cluster in KUBECONFIG or the one that it is a pod of.",
        footer = {
            "",
            "Environment:",
            "  STEADYSET_NAMESPACES       Namespaces to watch, with commas. Default: all.",
            "  STEADYSET_SELECTOR         Label selector for the resources to handle.",
            "  STEADYSET_CONCURRENT_SETS  Sets that restart or move pods at once. Default: 10.",
            "  STEADYSET_LEASE            Name of the Lease for leader election.",
            "  STEADYSET_WEBHOOK_PORT     Port of the admission webhook. Default: off.",
            "  STEADYSET_PROMETHEUS_URL   Where volume usage comes from. Default: the kubelets.",
            "  QUARKUS_HTTP_PORT          Port of /q/metrics and /q/health. Default: 8080."
        })
final class OperatorCommand implements Runnable {
    private static final Logger LOG = Logger.getLogger(OperatorCommand.class);
    private static final long PROBE_SECONDS = 5;

    private final Operator operator;
    private final Instance<ClusterAccess> access;
    private final Instance<Webhook> webhook;
    private final Instance<UsagePoller> usage;
    private final Instance<LeaderElection> election;
    private boolean started;

    OperatorCommand(
            Operator operator,
            @jakarta.enterprise.inject.Any Instance<ClusterAccess> access,
            Instance<Webhook> webhook,
            Instance<UsagePoller> usage,
            Instance<LeaderElection> election) {
        this.election = election;
        this.usage = usage;
        this.webhook = webhook;
        this.operator = operator;
        this.access = access;
    }

    @Override
    public void run() {
        if (Connection.isPostponed())
            throw new Failure("the operator takes no flags; it is set by KUBECONFIG and the variables in its --help");
        ScheduledExecutorService probes = Executors.newSingleThreadScheduledExecutor();
        var unused = probes.scheduleWithFixedDelay(this::probe, 0, PROBE_SECONDS, TimeUnit.SECONDS);
        Quarkus.waitForExit();
        probes.shutdownNow();
        // No step needs finishing: the next process takes up from the status.
        Runtime.getRuntime().halt(0);
    }

    private void probe() {
        try {
            // A webhook with no certificate fails the readiness check,
            // but must not keep a recreate from being finished.
            if (access.get().probe(webhook.get()::maintain) && !started) {
                election.get().leadUnlessElected();
                operator.start();
                usage.get().start();
                started = true;
                LOG.info(
                        "Watching SteadySets, StatefulSetPolicies, StatefulSetChanges, VolumeMigrations and VolumeAutoscalers.");
            }
        } catch (RuntimeException e) {
            LOG.error("The operator cannot start", e);
            Runtime.getRuntime().halt(1);
        }
    }
}
