package io.steadyset.operator;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.quarkus.arc.Unremovable;
import io.steadyset.kube.Settings;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** With a lease named, only its holder acts. A process that loses the lease exits at once, which is safe after any write. */
@Singleton
public final class LeaderElection {

    @Produces
    @Dependent
    @Unremovable
    @Nullable
    LeaderElectionConfiguration configuration(Settings settings, KubernetesClient client) {
        return settings.lease()
                .map(name -> LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(name)
                        .withLeaseNamespace(namespace(client))
                        .build())
                .orElse(null);
    }

    static String namespace(KubernetesClient client) {
        return requireNonNullElse(client.getNamespace(), "default");
    }
}
