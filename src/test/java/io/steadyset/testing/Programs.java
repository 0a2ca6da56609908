package io.steadyset.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Finds and runs programs. */
public final class Programs {

    private static final List<Process> STARTED = new CopyOnWriteArrayList<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> STARTED.forEach(Process::destroyForcibly)));
    }

    private Programs() {}

    public record Result(int exit, String output) {
        public String orThrow() {
            if (exit != 0) throw new AssertionError("exit " + exit + ": " + output);
            return output;
        }
    }

    public static String jdk(String program) {
        return Path.of(System.getProperty("java.home"), "bin", program).toString();
    }

    public static Optional<Path> onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(entry -> Path.of(entry, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static Result run(String input, String... command) {
        return unchecked(() -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            // A program that hangs fails its test, and does not hold up all others.
            var unused = process.onExit()
                    .orTimeout(3 * Wait.limit().toSeconds(), TimeUnit.SECONDS)
                    .exceptionally(late -> process.destroyForcibly());
            try (var stdin = process.getOutputStream()) {
                stdin.write(input.getBytes(StandardCharsets.UTF_8));
            } catch (IOException closed) {
                // The program has ended without reading its input, and its output says why.
            }
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Result(process.waitFor(), output);
        });
    }

    /** Starts a program in the log's folder. It ends with this JVM at the latest. */
    public static Process start(Path log, Map<String, String> environment, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().keySet().removeIf(name -> name.startsWith("KUBE") || name.startsWith("STEADYSET_"));
        builder.environment().putAll(environment);
        Process process = unchecked(builder::start);
        STARTED.add(process);
        return process;
    }

    /** Below the range that the system hands to outgoing connections, which could take it before its server starts. */
    public static synchronized int freePort() {
        for (int port = nextPort; ; port++) {
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                nextPort = port + 1;
                return socket.getLocalPort();
            } catch (IOException taken) {
                if (port > 32_000) throw new UncheckedIOException(taken);
            }
        }
    }

    private static int nextPort = 20_000 + (int) (ProcessHandle.current().pid() % 100) * 100;

    /** A new folder under target/clusters, which keeps the logs. */
    public static Path scratch(String name) {
        return unchecked(() -> Files.createTempDirectory(
                Files.createDirectories(Path.of("target", "clusters").toAbsolutePath()), name + "-"));
    }

    public static <T> T unchecked(java.util.concurrent.Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
