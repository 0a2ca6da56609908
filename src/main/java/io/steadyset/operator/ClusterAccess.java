package io.steadyset.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.steadyset.api.Keys;
import io.steadyset.kube.Api;
import io.steadyset.kube.Settings;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** Whether the operator can work at all. What stands in the way is logged once, in one line, and fails the readiness check. */
@Readiness
@Singleton
public final class ClusterAccess implements HealthCheck {
    private static final Logger LOG = Logger.getLogger(ClusterAccess.class);
    private static final String STARTING = "starting";

    private final KubernetesClient client;
    private final Api api;
    private final Settings settings;
    private final AtomicBoolean permissionsInDoubt = new AtomicBoolean(true);
    private volatile String obstacle = STARTING;

    /** Of several watched namespaces, those in which the operator lacks its role. They hold up no other. */
    private final Set<String> unserved = ConcurrentHashMap.newKeySet();

    ClusterAccess(KubernetesClient client, Settings settings, MeterRegistry registry) {
        this.client = client;
        this.api = new Api(client);
        this.settings = settings;
        Gauge.builder("steadyset.operator.healthy", () -> obstacle.isEmpty() ? 1 : 0)
                .description("1 if the operator reaches the API server and has its CRD and permissions")
                .register(registry);
    }

    @Override
    public HealthCheckResponse call() {
        String found = obstacle;
        var response = HealthCheckResponse.named("cluster access").status(found.isEmpty());
        return (found.isEmpty() ? response : response.withData("problem", found)).build();
    }

    boolean serves(String namespace) {
        return !unserved.contains(namespace);
    }

    /** @param namespaces as informers name them; any name that is not a watched namespace stands for all */
    boolean servesOthersThan(List<String> namespaces) {
        return settings.watched().containsAll(namespaces)
                && settings.watched().stream()
                        .anyMatch(namespace -> serves(namespace) && !namespaces.contains(namespace));
    }

    /** Asking for permissions takes a request each, so that is repeated only after a refusal. */
    void doubtPermissions() {
        permissionsInDoubt.set(true);
    }

    /**
     * Looks again, and returns whether the reconcilers can work. One CRD is enough for that: an uninstall deletes
     * the CRDs with no resources at once, and the others wait for the operator to lift its finalizers.
     *
     * @param further a last check, which says what stands in its way, and bears only on readiness
     */
    public boolean probe(Supplier<String> further) {
        List<Kind> missing = new ArrayList<>();
        String found = obstacle(missing::add);
        boolean canWork = found.isEmpty() && missing.size() < Kind.OURS.size();
        if (found.isEmpty()) found = missing.isEmpty() ? further.get() : notInstalled(missing);
        if (!found.equals(obstacle)) {
            if (!found.isEmpty()) LOG.error(Names.printable(found));
            else if (!obstacle.equals(STARTING)) LOG.info("The operator can work again.");
        }
        obstacle = found;
        return canWork;
    }

    private static String notInstalled(List<Kind> kinds) {
        List<String> names =
                kinds.stream().map(kind -> kind.plural() + "." + Keys.GROUP).toList();
        return (names.size() == 1 ? "The CRD " + names.get(0) + " is" : "The CRDs " + String.join(", ", names) + " are")
                + " not installed. Apply the CRDs in src/main/kubernetes.";
    }

    /** @param missing is told of each kind whose CRD is not installed */
    private String obstacle(Consumer<Kind> missing) {
        try {
            unserved.forEach(this::review);
            String namespace = settings.watched().stream()
                    .filter(this::serves)
                    .findFirst()
                    .orElseGet(() -> settings.watched().iterator().next());
            for (Kind kind : Kind.OURS) {
                try {
                    api.read(kind.path(namespace) + "?limit=1&labelSelector="
                            + Names.encode(settings.selector().orElse("")));
                } catch (ApiError e) {
                    if (e.invalid())
                        return "STEADYSET_SELECTOR or STEADYSET_NAMESPACES is not valid: " + e.getMessage();
                    if (e.code() == 404) missing.accept(kind);
                    else if (e.code() == 403) doubtPermissions();
                    else throw e;
                }
            }
            return permissionsInDoubt.get() ? missingPermissions() : "";
        } catch (ApiError e) {
            if (e.code() == 401)
                return "The API server at " + client.getMasterUrl()
                        + " rejects the operator's credentials. Check KUBECONFIG or the ServiceAccount.";
            // The cause varies from one attempt to the next, and only the first is worth a line.
            String start = "Cannot reach the API server at " + client.getMasterUrl();
            return obstacle.startsWith(start)
                    ? obstacle
                    : start + ": " + e.getMessage() + ". Check KUBECONFIG and the network.";
        }
    }

    private void review(String namespace) {
        if (Permissions.missing(api, namespace, "", Permissions.WORKLOADS.subList(0, 1))
                .isEmpty()) doubtPermissions();
        else new EndedNamespace(api, namespace).release();
    }

    private String missingPermissions() {
        Map<String, String> lacking = new TreeMap<>();
        settings.watched()
                .forEach(namespace ->
                        missing(namespace, "", Permissions.WORKLOADS).ifPresent(text -> lacking.put(namespace, text)));
        boolean servesSome = lacking.size() < settings.watched().size();
        List<String> missing = new ArrayList<>(servesSome ? List.of() : lacking.values());
        settings.lease()
                .flatMap(lease -> missing(LeaderElection.namespace(client), lease, Permissions.LEASE))
                .ifPresent(missing::add);
        unserved.retainAll(lacking.keySet());
        lacking.forEach((namespace, text) -> {
            if (namespace.isEmpty() || !unserved.add(namespace) || !servesSome) return;
            if (new EndedNamespace(api, namespace).isEnded())
                LOG.infof("The namespace %s is deleted, and is no longer served.", namespace);
            else
                LOG.errorf(
                        "Missing permission to %s, so that namespace is not served. Apply the roles in src/main/kubernetes.",
                        text);
        });
        permissionsInDoubt.set(!missing.isEmpty());
        return missing.isEmpty()
                ? ""
                : "Missing permission to " + String.join("; ", missing) + ". Apply the roles in src/main/kubernetes.";
    }

    private Optional<String> missing(String namespace, String name, List<Permissions.Rule> rules) {
        List<String> lacking = Permissions.missing(api, namespace, name, rules).stream()
                .map(Object::toString)
                .toList();
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of(Names.few(lacking)
                        + (namespace.isEmpty() ? " in all namespaces" : " in namespace " + namespace));
    }
}
