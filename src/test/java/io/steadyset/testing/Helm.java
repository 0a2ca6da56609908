package io.steadyset.testing;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Helm program and one release, whose chart renders the given objects as they are. */
public record Helm(String program, Workload workload) {

    public Programs.Result run(String... arguments) {
        return Programs.run(
                "",
                Stream.concat(
                                Stream.of(
                                        program,
                                        "--kubeconfig",
                                        workload.cluster().kubeconfig.toString(),
                                        "-n",
                                        workload.namespace()),
                                Stream.of(arguments))
                        .toArray(String[]::new));
    }

    public Programs.Result upgrade(List<? extends JsonNode> objects, String... flags) {
        Path chart = Programs.scratch("chart");
        Programs.unchecked(() -> {
            Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: r, version: 1.0.0}");
            Files.writeString(
                    chart.resolve("objects"), objects.stream().map(Json::text).collect(Collectors.joining("\n---\n")));
            return Files.writeString(
                    Files.createDirectory(chart.resolve("templates")).resolve("all.yaml"),
                    "{{ .Files.Get \"objects\" }}");
        });
        return run(Stream.concat(
                        Stream.of("upgrade", "--install", "--history-max=0", "r", chart.toString()), Stream.of(flags))
                .toArray(String[]::new));
    }

    /** Helm 4's name for {@code --atomic} is another. */
    public String atomic() {
        return run("version", "--short").orThrow().startsWith("v3") ? "--atomic" : "--rollback-on-failure";
    }
}
