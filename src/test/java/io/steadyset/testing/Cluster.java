package io.steadyset.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A cluster, as its administrator sees it. Only ever the one in the given kubeconfig. */
public class Cluster {
    public static final String OPERATOR_USER = "system:serviceaccount:steadyset-system:steadyset";

    public final Path kubeconfig;
    public final Path folder;
    public final KubernetesClient client;
    public final Api api;

    public Cluster(Path kubeconfig, Path folder) {
        this.kubeconfig = kubeconfig;
        this.folder = folder;
        Config config = Config.fromKubeconfig(kubeconfig.toFile());
        config.setRequestRetryBackoffLimit(0);
        this.client = new KubernetesClientBuilder().withConfig(config).build();
        this.api = new Api(client);
    }

    public Programs.Result kubectl(String input, String... arguments) {
        return Programs.run(
                input,
                Stream.concat(
                                Stream.of(
                                        Kubernetes.program("kubectl"),
                                        "--kubeconfig",
                                        kubeconfig.toString(),
                                        "--cache-dir",
                                        folder.resolve("kubectl-cache").toString()),
                                Stream.of(arguments))
                        .toArray(String[]::new));
    }

    public String apply(String manifests) {
        return kubectl(manifests, "apply", "-f", "-").orThrow();
    }

    public void install(Path kustomization) {
        kubectl("", "apply", "-k", kustomization.toString()).orThrow();
        Wait.until("the CRD is served", () -> api.list(Kind.STEADY_SET, "", "") != null);
    }

    /** A kubeconfig with the rights of one ServiceAccount and no others. */
    public Path kubeconfigOf(String namespace, String account) {
        String token = kubectl("", "create", "token", account, "-n", namespace, "--duration=24h")
                .orThrow()
                .lines()
                .reduce((first, last) -> last)
                .orElseThrow();
        ObjectNode config = (ObjectNode) Json.parse(kubectl("", "config", "view", "--minify", "--flatten", "-o", "json")
                .orThrow());
        config.withObject("/contexts/0/context").put("namespace", namespace);
        config.withObject("/users/0").putObject("user").put("token", token);
        return Programs.unchecked(
                () -> Files.writeString(Files.createTempFile(folder, account, ".kubeconfig"), Json.text(config)));
    }

    public Path operatorKubeconfig() {
        return kubeconfigOf("steadyset-system", "steadyset");
    }
}
