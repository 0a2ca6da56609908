package io.steadyset.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.kube.Observer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cluster and a namespace, chosen as kubectl chooses them. */
public record Connection(Api api, String namespace) {
    private static final List<String> SOURCES = List.of(
            Config.KUBERNETES_AUTH_TRYKUBECONFIG_SYSTEM_PROPERTY,
            Config.KUBERNETES_AUTH_TRYSERVICEACCOUNT_SYSTEM_PROPERTY);

    /** Keeps the framework's own client from reading a kubeconfig that the command may not need. */
    static void postpone() {
        SOURCES.forEach(source -> System.setProperty(source, "false"));
    }

    static boolean isPostponed() {
        return System.getProperty(SOURCES.get(0)) != null;
    }

    static Connection open(@Nullable String kubeconfig, @Nullable String context, @Nullable String namespace) {
        SOURCES.forEach(System::clearProperty);
        if (kubeconfig != null && !Files.isRegularFile(Path.of(kubeconfig)))
            throw new Failure(kubeconfig + ": no such kubeconfig");
        if (kubeconfig != null) System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig);
        Config config;
        try {
            config = Config.autoConfigure(context);
        } catch (RuntimeException e) {
            throw new Failure("the kubeconfig cannot be read; see kubectl config view");
        }
        String chosen = config.getCurrentContext() == null
                ? null
                : config.getCurrentContext().getName();
        if (context != null && !context.equals(chosen)) throw new Failure("the kubeconfig has no context " + context);
        if (chosen == null && System.getenv("KUBERNETES_SERVICE_HOST") == null)
            throw new Failure("no cluster is configured; set KUBECONFIG or use --kubeconfig");
        // The client would let these variables overrule a context. kubectl does not.
        if (chosen != null && System.getenv("KUBERNETES_MASTER") != null)
            throw new Failure("KUBERNETES_MASTER would overrule the context " + chosen + "; unset it");
        if (chosen != null)
            config.setNamespace(config.getCurrentContext().getContext().getNamespace());
        config.setRequestRetryBackoffLimit(0);
        return new Connection(
                new Api(new KubernetesClientBuilder().withConfig(config).build()),
                requireNonNullElse(namespace, requireNonNullElse(config.getNamespace(), "default")));
    }

    /** For the edits that are the user's, not the operator's. */
    Api asUser() {
        return api.as("kubectl-steadyset");
    }

    Optional<Stored> find(Kind kind, String name) {
        return api.get(kind, namespace, name).map(Stored.Any::new);
    }

    Stored require(Kind kind, String name) {
        return find(kind, name)
                .orElseThrow(
                        () -> new Failure("there is no " + kind.title() + " " + name + " in namespace " + namespace));
    }

    /** @param where a namespace, or the empty string for all. A kind that is not installed has none. */
    List<Stored> list(Kind kind, String where) {
        try {
            return api.list(kind, where, "").stream()
                    .<Stored>map(Stored.Any::new)
                    .toList();
        } catch (ApiError e) {
            if (e.code() == 404) return List.of();
            throw e;
        }
    }

    /** With no informer to ask for names, it lists each kind once. */
    Observer observer() {
        Map<List<Object>, List<String>> names = new HashMap<>();
        return new Observer(
                api,
                (kind, where, prefix) -> names
                        .computeIfAbsent(
                                List.of(kind, where),
                                any -> list(kind, where).stream()
                                        .map(Stored::name)
                                        .toList())
                        .stream()
                        .filter(name -> name.startsWith(prefix))
                        .toList());
    }

    /** Merges into the object whatever else has changed in it. */
    void patch(Kind kind, Stored object, ObjectNode patch) {
        write(new Target.Patched(kind, object, patch, false));
    }

    ObjectNode write(Target target) {
        return Dependents.write(asUser(), target);
    }
}
