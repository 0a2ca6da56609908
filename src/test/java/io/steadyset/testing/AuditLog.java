package io.steadyset.testing;

import io.steadyset.plan.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The API server's own record of what the operator wrote. */
public record AuditLog(Path file) {

    /** Every write request in the workload's namespace, dry runs and refused ones too. */
    public List<String> writes(Workload workload) {
        return writes("/namespaces/" + workload.namespace() + "/");
    }

    /** Those whose entry holds this text. */
    public List<String> writes(String text) {
        return Programs.unchecked(() -> {
            try (Stream<String> lines = Files.lines(file)) {
                return lines.filter(line -> line.contains(text) && line.endsWith("}}"))
                        .map(Json::parse)
                        .map(entry -> entry.path("verb").asText() + " "
                                + entry.path("requestURI").asText() + " " + entry.at("/responseStatus/code"))
                        .toList();
            }
        });
    }
}
