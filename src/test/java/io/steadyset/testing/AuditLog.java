package io.steadyset.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The API server's own record of what the operator asked of it. */
public final class AuditLog {
    private record Entry(String verb, String uri, int code) {}

    private final Path file;
    private final List<Entry> entries = new ArrayList<>();
    private long bytesRead;

    AuditLog(Path file) {
        this.file = file;
    }

    /** Every write request in the workload's namespace, dry runs and refused ones too. */
    public List<String> writes(Workload workload) {
        return writes("/namespaces/" + workload.namespace() + "/");
    }

    /** Those whose address holds this text. */
    public synchronized List<String> writes(String text) {
        return entries().stream()
                .filter(entry ->
                        entry.uri().contains(text) && !Set.of("get", "list").contains(entry.verb()))
                .map(entry -> entry.verb() + " " + entry.uri() + " " + entry.code())
                .toList();
    }

    /** Every request for the workload's namespace or for a StorageClass, with the reads that are audited. */
    public synchronized List<String> requests(Workload workload) {
        return entries().stream()
                .filter(entry -> entry.uri().contains("/namespaces/" + workload.namespace())
                        || entry.uri().contains("/storageclasses/"))
                .map(entry -> entry.verb() + " " + entry.uri() + " " + entry.code())
                .toList();
    }

    /** How many requests there have been, with the reads that are audited. */
    public synchronized long count() {
        return entries().size();
    }

    /** Provokes a reconcile of the SteadySet, and returns once that has ended and sent its Events: the next one has begun. */
    public void awaitReconcile(Workload workload) {
        for (int round = 0; round < 2; round++) {
            long before = reads(workload);
            workload.poke();
            Wait.until("a reconcile begins", () -> reads(workload) > before);
        }
    }

    /** Returns once a whole reconcile has written nothing. A status that a test has waited for is not the last write of its own. */
    public void awaitRest(Workload workload) {
        for (int attempt = 1; ; attempt++) {
            List<String> before = writes(workload);
            awaitReconcile(workload);
            if (writes(workload).equals(before)) return;
            assertThat(attempt).as("it keeps writing: %s", writes(workload)).isLessThan(5);
            // A poke makes a write of the status conflict, so that one is given time.
            Wait.throughout(Duration.ofSeconds(2L * attempt), () -> {});
        }
    }

    private synchronized long reads(Workload workload) {
        String path = "/" + Kind.STEADY_SET.path(workload.namespace(), workload.name());
        return entries().stream()
                .filter(entry -> entry.verb().equals("get") && entry.uri().equals(path))
                .count();
    }

    private List<Entry> entries() {
        byte[] added = Programs.unchecked(() -> {
            try (InputStream input = Files.newInputStream(file)) {
                input.skipNBytes(bytesRead);
                return input.readAllBytes();
            }
        });
        int start = 0;
        for (int at = 0; at < added.length; at++) {
            if (added[at] != '\n') continue;
            JsonNode entry = Json.parse(new String(added, start, at - start, StandardCharsets.UTF_8));
            entries.add(new Entry(
                    entry.path("verb").asText(),
                    entry.path("requestURI").asText(),
                    entry.at("/responseStatus/code").asInt()));
            start = at + 1;
        }
        bytesRead += start;
        return entries;
    }
}
