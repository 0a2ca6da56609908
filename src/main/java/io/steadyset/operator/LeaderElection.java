package io.steadyset.operator;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.quarkus.arc.Unremovable;
import io.steadyset.kube.Settings;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** With a lease named, only its holder acts. A process that loses the lease exits at once, which is safe after any write. */
@Singleton
public final class LeaderElection {
    private final Settings settings;
    private final Instance<LeaderTask> tasks;

    LeaderElection(Settings settings, Instance<LeaderTask> tasks) {
        this.settings = settings;
        this.tasks = tasks;
    }

    /** The SDK holds back only the reconciles of a standby, so the tasks wait for the lease here. */
    @Produces
    @Dependent
    @Unremovable
    @Nullable
    LeaderElectionConfiguration configuration(KubernetesClient client) {
        return settings.lease()
                .map(name -> LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(name)
                        .withLeaseNamespace(namespace(client))
                        .withLeaderCallbacks(new LeaderCallbacks(this::startTasks, () -> {}, leader -> {}))
                        .build())
                .orElse(null);
    }

    /** With no lease, this process is the leader from its start. */
    public void leadUnlessElected() {
        if (settings.lease().isEmpty()) startTasks();
    }

    private void startTasks() {
        tasks.forEach(LeaderTask::start);
    }

    static String namespace(KubernetesClient client) {
        return requireNonNullElse(client.getNamespace(), "default");
    }
}
