package io.steadyset.testing;

import io.restassured.RestAssured;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The packaged operator as a process of its own, so that it can be killed. */
public final class OperatorProcess implements AutoCloseable {
    public final int port = Programs.freePort();
    public final Path log = Programs.scratch("operator").resolve("operator.log");
    private final Map<String, String> environment = new HashMap<>();
    private Process process;
    private List<String> program;

    public OperatorProcess(Path kubeconfig, Map<String, String> settings) {
        this(program(), kubeconfig, settings);
    }

    public OperatorProcess(List<String> program, Path kubeconfig, Map<String, String> settings) {
        this.program = program;
        environment.putAll(Map.of(
                "KUBECONFIG", kubeconfig.toString(), "QUARKUS_HTTP_HOST", "127.0.0.1", "QUARKUS_HTTP_PORT", "" + port));
        environment.put("STEADYSET_COPY_IMAGE", "copy:1");
        // Hundreds of tests share one operator, and some hold a move still on purpose.
        environment.put("STEADYSET_CONCURRENT_SETS", "1000");
        // An overloaded machine would make Vert.x warn of a blocked thread.
        environment.put(
                "QUARKUS_VERTX_MAX_EVENT_LOOP_EXECUTE_TIME", Wait.limit().toSeconds() + "s");
        environment.putAll(settings);
        start();
    }

    /** The jar, or the native binary that STEADYSET_TEST_PROGRAM names. */
    public static List<String> program() {
        String binary = System.getenv("STEADYSET_TEST_PROGRAM");
        return binary != null ? List.of(Path.of(binary).toAbsolutePath().toString()) : jarOf(Path.of(""));
    }

    /** The jar that was built in this checkout. */
    public static List<String> jarOf(Path checkout) {
        return List.of(
                Programs.jdk("java"),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx256m",
                "-jar",
                checkout.resolve("target/quarkus-app/quarkus-run.jar")
                        .toAbsolutePath()
                        .toString());
    }

    /** Kills the process, and starts another program with the same settings. */
    public void replaceWith(List<String> other) {
        close();
        program = other;
        start();
    }

    public void start() {
        process = Programs.start(
                log,
                environment,
                Stream.concat(program.stream(), Stream.of("operator")).toList());
    }

    public OperatorProcess awaitHealthy() {
        Wait.until("the operator is healthy; see " + log, () -> get("/q/health").statusCode() == 200);
        return this;
    }

    public io.restassured.response.Response get(String path) {
        return RestAssured.get("http://127.0.0.1:" + port + path);
    }

    public Scrape scrape() {
        return new Scrape(get("/q/metrics").then().statusCode(200).extract().asString());
    }

    public String output() {
        return Programs.unchecked(() -> Files.readString(log));
    }

    /** SIGKILL: the operator gets no chance to tidy up. */
    @Override
    public void close() {
        Programs.unchecked(() -> process.destroyForcibly().waitFor());
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }
}
