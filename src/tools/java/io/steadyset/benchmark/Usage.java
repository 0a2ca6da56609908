package io.steadyset.benchmark;

import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** What the processes of a run use. All share the same cores, so their CPU times say whose the elapsed time is. */
record Usage(Map<String, ProcessHandle> owners) {
    static final String ELAPSED = "elapsed";
    static final String OPERATOR = "The operator's CPU";

    static Usage of(ControlPlane plane) {
        Map<String, ProcessHandle> owners = new LinkedHashMap<>();
        owners.put("The API server's CPU", plane.process("kube-apiserver"));
        owners.put("etcd's CPU", plane.process("etcd"));
        owners.put("The StatefulSet controller's CPU", plane.process("statefulset"));
        owners.put("The other controllers' CPU", plane.process("kube-controller-manager"));
        owners.put("The scheduler's CPU", plane.process("kube-scheduler"));
        return new Usage(owners);
    }

    static Usage of(ControlPlane plane, OperatorProcess operator) {
        Map<String, ProcessHandle> owners = new LinkedHashMap<>(Map.of(OPERATOR, operator.handle()));
        owners.putAll(of(plane).owners);
        return new Usage(owners);
    }

    List<ProcessHandle> processes() {
        return List.copyOf(owners.values());
    }

    /** The time that {@code timed} returns, and each process's CPU time meanwhile, in milliseconds. */
    Map<String, Long> during(LongSupplier timed) {
        Map<String, Long> before = cpu();
        Map<String, Long> used = new LinkedHashMap<>(Map.of(ELAPSED, timed.getAsLong()));
        cpu().forEach((whose, millis) -> used.put(whose, millis - before.get(whose)));
        return used;
    }

    /** What each process uses while nothing is edited, in millicores. */
    Map<String, Long> idle(Duration time) {
        Map<String, Long> used = during(() -> Table.millis(
                () -> Programs.unchecked(() -> new CountDownLatch(1).await(time.toSeconds(), TimeUnit.SECONDS))));
        long elapsed = used.remove(ELAPSED);
        used.replaceAll((whose, millis) -> 1000 * millis / elapsed);
        return used;
    }

    static long mebibytes(ProcessHandle process, String field) {
        return Programs.unchecked(() -> Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                .sum();
    }

    private Map<String, Long> cpu() {
        Map<String, Long> millis = new LinkedHashMap<>();
        owners.forEach((whose, process) -> millis.put(whose, cpu(process)));
        return millis;
    }

    private static long cpu(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toMillis();
    }
}
