package io.steadyset.benchmark;

import io.steadyset.testing.Programs;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Gives the machine to two groups of processes in turn, half a second each, so that its slow spells fall on both alike. */
final class Alternation implements AutoCloseable {
    private static final String SCRIPT = """
            trap 'kill -CONT $1 $2; exit' TERM
            while kill -STOP $1 && kill -CONT $2 && sleep 0.5 && kill -STOP $2 && kill -CONT $1; do sleep 0.5; done
            """;

    private final Process shell;

    Alternation(List<ProcessHandle> one, List<ProcessHandle> other) {
        shell = Programs.start(
                Programs.scratch("alternation").resolve("sh.log"),
                Map.of(),
                List.of("sh", "-c", SCRIPT, "alternation", ids(one), ids(other)));
    }

    private static String ids(List<ProcessHandle> processes) {
        return processes.stream().map(process -> "" + process.pid()).collect(Collectors.joining(" "));
    }

    void check() {
        if (!shell.isAlive()) throw new AssertionError("the processes stopped taking turns");
    }

    @Override
    public void close() {
        shell.destroy();
        shell.onExit().join();
    }
}
