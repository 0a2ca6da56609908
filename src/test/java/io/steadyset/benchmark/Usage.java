package io.steadyset.benchmark;

import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** What the processes of a run use. All share the same cores, so their CPU times say whose the elapsed time is. */
record Usage(ControlPlane plane, OperatorProcess operator) {
    static final String ELAPSED = "elapsed";
    private static final String OPERATOR = "the operator's CPU";

    /** The time that {@code timed} returns, and each process's CPU time meanwhile, in milliseconds. */
    Map<String, Long> of(LongSupplier timed) {
        Map<String, Long> before = cpu();
        Map<String, Long> used = new LinkedHashMap<>(Map.of(ELAPSED, timed.getAsLong()));
        cpu().forEach((whose, millis) -> used.put(whose, millis - before.get(whose)));
        return used;
    }

    /** What each process uses while nothing is edited, in millicores. */
    Map<String, Long> idle(Duration time) {
        Map<String, Long> used = of(() -> Table.millis(
                () -> Programs.unchecked(() -> new CountDownLatch(1).await(time.toSeconds(), TimeUnit.SECONDS))));
        long elapsed = used.remove(ELAPSED);
        used.replaceAll((whose, millis) -> 1000 * millis / elapsed);
        return used;
    }

    static boolean isOurs(String what) {
        return what.equals(ELAPSED) || what.equals(OPERATOR);
    }

    static long mebibytes(ProcessHandle process, String field) {
        return Programs.unchecked(() -> Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                .sum();
    }

    private Map<String, Long> cpu() {
        Map<String, Long> millis = new LinkedHashMap<>();
        millis.put(OPERATOR, cpu(operator.handle()));
        millis.put(
                "the control plane's CPU",
                Stream.of("kube-apiserver", "etcd", "statefulset", "kube-controller-manager", "kube-scheduler")
                        .map(plane::process)
                        .mapToLong(Usage::cpu)
                        .sum());
        millis.put("the benchmark's own CPU", cpu(ProcessHandle.current()));
        return millis;
    }

    private static long cpu(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toMillis();
    }
}
