package io.steadyset.cli.kubeconfig;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.steadyset.cli.output.Failure;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client for a kubeconfig, with the fields that the library leaves out or reads otherwise than kubectl. */
final class Kubeconfig {
    private Kubeconfig() {}

    /** An entry, and the folder that its paths are relative to. */
    private record Found<T>(T entry, Path folder) {}

    static KubernetesClient client(@Nullable String file, @Nullable String context) {
        Map<Path, io.fabric8.kubernetes.api.model.Config> files = read(file);
        String chosen = context != null
                ? context
                : files.values().stream()
                        .map(each -> requireNonNullElse(each.getCurrentContext(), ""))
                        .filter(name -> !name.isEmpty())
                        .findFirst()
                        .orElse(null);
        if (chosen == null) {
            if (System.getenv("KUBERNETES_SERVICE_HOST") == null)
                throw new Failure("no cluster is configured; set KUBECONFIG or use --kubeconfig");
            return builder(Config.autoConfigure(null)).build();
        }
        var names = first(
                        files,
                        each -> each.getContexts().stream()
                                .filter(named -> chosen.equals(named.getName()))
                                .map(named -> named.getContext()))
                .orElseThrow(() -> new Failure("the kubeconfig has no context " + chosen))
                .entry();
        Cluster cluster = first(
                        files,
                        each -> each.getClusters().stream()
                                .filter(named -> named.getName().equals(names.getCluster()))
                                .map(named -> named.getCluster()))
                .orElseThrow(() -> new Failure("the kubeconfig has no cluster " + names.getCluster()))
                .entry();
        Found<AuthInfo> user = first(
                        files,
                        each -> each.getUsers().stream()
                                .filter(named -> named.getName().equals(names.getUser()))
                                .flatMap(named -> Stream.ofNullable(named.getUser())))
                .orElse(new Found<>(new AuthInfo(), Path.of("")));

        var exec = user.entry().getExec();
        user.entry().setExec(null);
        Config config = Config.empty();
        KubeConfigUtils.merge(config, chosen, files.values().toArray(io.fabric8.kubernetes.api.model.Config[]::new));
        config.setNamespace(names.getNamespace());
        if (exec != null) new CredentialPlugin(exec, user.folder(), cluster).signIn(config);
        identify(config, user);

        URI server = URI.create(config.getMasterUrl());
        String proxy =
                cluster.getProxyUrl() != null ? cluster.getProxyUrl() : Proxies.forServer(server, System.getenv());
        config.setHttpProxy(proxy);
        config.setHttpsProxy(proxy);
        String name = cluster.getTlsServerName();
        return (name == null
                        ? builder(config)
                        : builder(config).withHttpClientBuilderConsumer(http -> NamedServer.verify(name, config, http)))
                .build();
    }

    private static Map<Path, io.fabric8.kubernetes.api.model.Config> read(@Nullable String file) {
        String variable = requireNonNullElse(System.getenv("KUBECONFIG"), "");
        Stream<Path> paths = file != null
                ? Stream.of(Path.of(file))
                : variable.isEmpty()
                        ? Stream.of(Path.of(
                                requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")),
                                ".kube",
                                "config"))
                        : Stream.of(variable.split(File.pathSeparator)).map(Path::of);
        Map<Path, io.fabric8.kubernetes.api.model.Config> files = new LinkedHashMap<>();
        for (Path path : paths.map(Path::toAbsolutePath)
                .filter(each -> each.toFile().isFile() && each.toFile().length() > 0)
                .toList()) {
            try {
                var parsed = KubeConfigUtils.parseConfig(path.toFile());
                parsed.setContexts(requireNonNullElse(parsed.getContexts(), List.of()));
                parsed.setClusters(requireNonNullElse(parsed.getClusters(), List.of()));
                parsed.setUsers(requireNonNullElse(parsed.getUsers(), List.of()));
                files.put(path, parsed);
            } catch (RuntimeException e) {
                throw new Failure("the kubeconfig cannot be read; see kubectl config view");
            }
        }
        return files;
    }

    private static <T> Optional<Found<T>> first(
            Map<Path, io.fabric8.kubernetes.api.model.Config> files,
            Function<io.fabric8.kubernetes.api.model.Config, Stream<T>> entries) {
        return files.entrySet().stream()
                .flatMap(file -> entries.apply(file.getValue())
                        .map(entry ->
                                new Found<>(entry, requireNonNull(file.getKey().getParent()))))
                .findFirst();
    }

    private static void identify(Config config, Found<AuthInfo> found) {
        AuthInfo user = found.entry();
        if (user.getTokenFile() != null) {
            Path file = found.folder().resolve(user.getTokenFile());
            config.setOauthTokenProvider(() -> {
                try {
                    return Files.readString(file).strip();
                } catch (IOException e) {
                    throw new Failure("the kubeconfig's tokenFile " + file + " cannot be read");
                }
            });
        }
        if (user.getAs() == null) {
            if (user.getAsUid() != null
                    || !requireNonNullElse(user.getAsGroups(), List.of()).isEmpty())
                throw new Failure("the kubeconfig has as-uid or as-groups without as");
            return;
        }
        if (user.getAsUid() != null) config.setCustomHeaders(Map.of("Impersonate-Uid", user.getAsUid()));
        config.setImpersonateUsername(user.getAs());
        config.setImpersonateGroups(
                requireNonNullElse(user.getAsGroups(), List.<String>of()).toArray(String[]::new));
        config.setImpersonateExtras(requireNonNullElse(user.getAsUserExtra(), Map.of()));
    }

    private static KubernetesClientBuilder builder(Config config) {
        config.setRequestRetryBackoffLimit(0);
        return new KubernetesClientBuilder().withConfig(config);
    }
}
