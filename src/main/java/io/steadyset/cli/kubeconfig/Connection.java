package io.steadyset.cli.kubeconfig;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.api.Keys;
import io.steadyset.cli.output.Failure;
import io.steadyset.kube.Api;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Writer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.Observer;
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
    public static void postpone() {
        SOURCES.forEach(source -> System.setProperty(source, "false"));
    }

    public static boolean isPostponed() {
        return System.getProperty(SOURCES.get(0)) != null;
    }

    public static Connection open(@Nullable String kubeconfig, @Nullable String context, @Nullable String namespace) {
        SOURCES.forEach(System::clearProperty);
        if (kubeconfig != null && !Files.isRegularFile(Path.of(kubeconfig)))
            throw new Failure(kubeconfig + ": no such kubeconfig");
        KubernetesClient client = Kubeconfig.client(kubeconfig, context);
        return new Connection(
                new Api(client), requireNonNullElse(namespace, requireNonNullElse(client.getNamespace(), "default")));
    }

    /** For the edits that are the user's, not the operator's. Flux would undo those of a manager whose name starts with kubectl. */
    public Api asUser() {
        return api.as("steadyset-plugin");
    }

    public Optional<Stored> find(Kind kind, String name) {
        try {
            return api.get(kind, namespace, name).map(Stored.Any::new);
        } catch (ApiError e) {
            if (isNotInstalled(kind, e)) return Optional.empty();
            throw e;
        }
    }

    /** Until our roles are there, a user with the role view is refused before the server looks for the kind. */
    private boolean isNotInstalled(Kind kind, ApiError error) {
        return error.code() == 404 || (error.unauthorised() && Kind.OURS.contains(kind) && !isInstalled());
    }

    public boolean isInstalled() {
        return api.read("apis").path("groups").findValuesAsText("name").contains(Keys.GROUP);
    }

    /** With the labels and annotations that any of these manifests gives it. Empty if the user may not read it. */
    public Optional<Stored> ownNamespace(List<? extends Stored> manifests) {
        try {
            return api.get(Kind.NAMESPACE, "", namespace)
                    .map(live -> new Stored.Any((ObjectNode) manifests.stream()
                            .filter(each -> each.json().path("kind").asText().equals("Namespace")
                                    && each.name().equals(namespace))
                            .<JsonNode>map(Stored::json)
                            .reduce(live, Json::patched)));
        } catch (ApiError e) {
            if (!e.unauthorised()) throw e;
            return Optional.empty();
        }
    }

    public Stored require(Kind kind, String name) {
        return find(kind, name)
                .orElseThrow(
                        () -> new Failure("there is no " + kind.title() + " " + name + " in namespace " + namespace));
    }

    /** @param where a namespace, or the empty string for all. A kind that is not installed has none. */
    public List<Stored> list(Kind kind, String where) {
        try {
            return api.list(kind, where, "").stream()
                    .<Stored>map(Stored.Any::new)
                    .toList();
        } catch (ApiError e) {
            if (isNotInstalled(kind, e)) return List.of();
            throw e;
        }
    }

    public Observer observer() {
        return new Observer(cluster());
    }

    public Optional<SteadySet> steadySet(String name) {
        return find(Kind.STEADY_SET, name).map(found -> new SteadySet(found.json()));
    }

    /** With no informer to ask for names, it lists each kind once. */
    public LiveCluster cluster() {
        Map<List<Object>, List<String>> names = new HashMap<>();
        return new LiveCluster(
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

    public List<Claim> boundClaims(LiveSet set, String template) {
        return observer().podsAndClaims(set).claimsOf(set.setSpec()).stream()
                .filter(claim -> Ordinals.stem(claim.name()).equals(template + "-" + set.name()) && claim.bound())
                .toList();
    }

    /** Merges into the object whatever else has changed in it. */
    public void patch(Kind kind, Stored object, ObjectNode patch) {
        write(new Write.Patched(kind, object, patch, false));
    }

    public ObjectNode write(Write target) {
        return new Writer(asUser()).write(target);
    }
}
