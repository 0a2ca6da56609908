package io.steadyset.kube;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.steadyset.model.Selector;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The operator's settings, each an environment variable such as {@code STEADYSET_RESIZE_DEADLINE}. */
@ConfigMapping(prefix = "steadyset")
public interface Settings {
    /** The namespaces to watch; all if empty. */
    Optional<Set<String>> namespaces();

    /** The namespaces for the API's paths, in which the empty string stands for all. */
    default Set<String> watched() {
        return namespaces().orElse(Set.of(""));
    }

    default boolean watches(String namespace) {
        return namespaces().map(names -> names.contains(namespace)).orElse(true);
    }

    /** The Lease for leader election, in the operator's own namespace; none if empty. */
    Optional<String> lease();

    /** A label selector for the resources that this instance handles; all if empty. */
    Optional<String> selector();

    default Selector handled() {
        return Selector.parse(selector().orElse(""));
    }

    /** How long a storage driver may take before the resource is stalled. */
    @WithDefault("3m")
    Duration resizeDeadline();

    /** How long a labelled StatefulSet must have been settled before it is recreated. */
    @WithDefault("15s")
    Duration quietPeriod();

    /** How long a recreate that is held up keeps others in line. */
    @WithDefault("10s")
    Duration longestTurn();

    /** How many sets may be in a migration, or in a rollout that the operator makes, at once. */
    @WithDefault("10")
    int concurrentSets();

    /**
     * Names the ClusterRole that owns the admission policies which hold the StatefulSet controller, and starts their names. If it is
     * set, those policies cover only the watched namespaces, so that several installs can share a cluster.
     */
    Optional<String> holdName();

    /** How long an automatic change stays after it has succeeded. */
    @WithDefault("1h")
    Duration keepChanges();

    /** How often the usage of an autoscaled claim is asked for; that of any other, half as often. */
    @WithDefault("15s")
    Duration usageInterval();

    /** The ServiceAccount, in the operator's own namespace, whose token the kubelets get. */
    @WithDefault("steadyset-stats")
    String statsAccount();

    /** Where usage comes from instead of the kubelets. */
    Optional<URI> prometheusUrl();

    /** A bearer token for Prometheus. */
    Optional<Path> prometheusTokenFile();

    /** Further certificates to verify the kubelets by; or those for Prometheus, in place of the public ones. */
    Optional<Path> usageCa();

    /** The image of the operator's Jobs; its own if empty. */
    Optional<String> copyImage();

    /** Where the admission webhook listens; it is off if empty. */
    OptionalInt webhookPort();

    /** Of the webhook's configuration, and of the Secret with its own certificate. */
    @WithDefault("steadyset-webhook")
    String webhookName();

    /** Where OLM mounts a certificate. If there is none, the operator makes its own. */
    @WithDefault("/tmp/k8s-webhook-server/serving-certs")
    Path webhookCertificates();

    @WithDefault("90d")
    Duration webhookLifetime();
}
