package io.steadyset.cli.kubeconfig;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import io.steadyset.cli.output.Failure;
import io.steadyset.model.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** A kubeconfig's {@code exec}. The library would run it through a shell, tell it nothing, and go on without it if it failed. */
final class CredentialPlugin {
    private final ExecConfig exec;
    private final Path folder;
    private final Cluster cluster;
    private JsonNode status = Json.object();

    CredentialPlugin(ExecConfig exec, Path folder, Cluster cluster) {
        this.exec = exec;
        this.folder = folder;
        this.cluster = cluster;
    }

    void signIn(Config config) {
        JsonNode first = current();
        if (first.has("token"))
            config.setOauthTokenProvider(() -> current().path("token").asText());
        if (!first.has("clientKeyData")) return;
        config.setClientCertData(first.path("clientCertificateData").asText());
        config.setClientKeyData(first.path("clientKeyData").asText());
        config.setClientKeyAlgo(Config.getKeyAlgorithm(
                null,
                Base64.getEncoder().encodeToString(config.getClientKeyData().getBytes(StandardCharsets.UTF_8))));
    }

    private synchronized JsonNode current() {
        if (status.isEmpty()
                || (status.hasNonNull("expirationTimestamp")
                        && java.time.OffsetDateTime.parse(
                                        status.path("expirationTimestamp").asText())
                                .toInstant()
                                .isBefore(Instant.now()))) status = run();
        return status;
    }

    @SuppressWarnings(
            "SystemConsoleNull") // It is null without a terminal on the JDKs that this is built with, 17 and 25.
    private JsonNode run() {
        String command = exec.getCommand().contains("/")
                ? folder.resolve(exec.getCommand()).toString()
                : exec.getCommand();
        // Standard input may be the manifests.
        boolean interactive = System.console() != null && !"Never".equals(exec.getInteractiveMode());
        ObjectNode request =
                Json.object().put("apiVersion", exec.getApiVersion()).put("kind", "ExecCredential");
        request.putObject("spec").put("interactive", interactive);
        if (Boolean.TRUE.equals(exec.getProvideClusterInfo()))
            request.withObject("/spec").set("cluster", Json.tree(cluster));
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                                Stream.of(command), requireNonNullElse(exec.getArgs(), List.<String>of()).stream())
                        .toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .redirectInput(interactive ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
        Stream.ofNullable(exec.getEnv())
                .flatMap(List::stream)
                .forEach(variable -> builder.environment().put(variable.getName(), variable.getValue()));
        builder.environment().put("KUBERNETES_EXEC_INFO", Json.text(request));
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            JsonNode answer = Json.parseOrEmpty(
                            new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .path("status");
            if (process.onExit().join().exitValue() != 0 || answer.isEmpty())
                throw new Failure("the kubeconfig's program " + exec.getCommand() + " gave no credentials");
            return answer;
        } catch (IOException e) {
            throw new Failure("the kubeconfig's program " + exec.getCommand() + " cannot be run. "
                    + requireNonNullElse(exec.getInstallHint(), ""));
        }
    }
}
