package io.steadyset.benchmark;

import io.steadyset.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a process uses. */
final class Usage {
    private Usage() {}

    static long mebibytes(ProcessHandle process, String field) {
        return Programs.unchecked(() -> Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                .sum();
    }

    static long cpuMillis(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toMillis();
    }
}
