package io.steadyset.testing;

import io.steadyset.model.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The API server's own record of what the operator asked of it. */
public record AuditLog(Path file) {

    /** Every write request in the workload's namespace, dry runs and refused ones too. */
    public List<String> writes(Workload workload) {
        return writes("/namespaces/" + workload.namespace() + "/");
    }

    /** How many requests there have been, with the reads if those are audited. */
    public long count() {
        return Programs.unchecked(() -> {
            try (Stream<String> lines = Files.lines(file)) {
                return lines.count();
            }
        });
    }

    /** Those whose entry holds this text. */
    public List<String> writes(String text) {
        return Programs.unchecked(() -> {
            try (Stream<String> lines = Files.lines(file)) {
                return lines.filter(line -> line.contains(text) && line.endsWith("}}"))
                        .map(Json::parse)
                        .filter(entry -> !List.of("get", "list")
                                .contains(entry.path("verb").asText()))
                        .map(entry -> entry.path("verb").asText() + " "
                                + entry.path("requestURI").asText() + " " + entry.at("/responseStatus/code"))
                        .toList();
            }
        });
    }
}
