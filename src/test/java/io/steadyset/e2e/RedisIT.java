package io.steadyset.e2e;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Pod;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** A real database, written to without a pause over one connection to its pod's address. */
@EnabledIfEnvironmentVariable(named = "STEADYSET_E2E_REDIS", matches = ".+")
@org.junit.jupiter.api.Order(7)
class RedisIT extends KustomizeInstall {
    static final int PORT = 6379;

    /** One connection that is never opened again. */
    static final class Client implements AutoCloseable {
        private final Socket socket;
        private final BufferedReader replies;

        Client(Pod pod) throws IOException {
            socket = new Socket();
            socket.connect(new InetSocketAddress(pod.status().path("podIP").asText(), PORT), 2000);
            socket.setSoTimeout(60_000);
            replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
        }

        String ask(String command) throws IOException {
            socket.getOutputStream().write((command + "\r\n").getBytes(StandardCharsets.UTF_8));
            return replies.readLine();
        }

        List<String> list(String key) throws IOException {
            List<String> items = new ArrayList<>();
            for (int left = Integer.parseInt(ask("LRANGE " + key + " 0 -1").substring(1)); left > 0; left--) {
                replies.readLine();
                items.add(replies.readLine());
            }
            return items;
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }

    @Test
    void keepsItsConnectionAndEveryAcknowledgedWrite() throws Exception {
        // The first container is a busybox beside it, to look at the file system with.
        db.create(busybox(replicas(1), with("/template/spec/containers/-", """
            {name: redis, image: "%s", args: [--dir, /data, --appendonly, "yes", --appendfsync, always, --protected-mode, "no"], \
            volumeMounts: [{name: data, mountPath: /data}], resources: {requests: {cpu: 50m}, limits: {cpu: 300m}}, \
            readinessProbe: {tcpSocket: {port: %d}, periodSeconds: 1}}""".formatted(
                                System.getenv("STEADYSET_E2E_REDIS"), PORT))))
                .awaitReady();
        var pods = db.identities();
        AtomicInteger acknowledged = new AtomicInteger();
        AtomicBoolean writing = new AtomicBoolean(true);

        try (Client client = new Client(db.pods().get(0))) {
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                while (writing.get()) {
                    int next = acknowledged.get() + 1;
                    assertThat(Programs.unchecked(() -> client.ask("RPUSH log " + next)))
                            .isEqualTo(":" + next);
                    acknowledged.set(next);
                }
            });
            String limit = "/template/spec/containers/1/resources/limits/cpu";
            String version = "/template/metadata/labels/version";
            for (Consumer<ObjectNode> edit : List.of(
                    size("2Gi"),
                    serviceName("peers"),
                    with(version, "two"),
                    with(limit, "400m"),
                    app("b"),
                    size("3Gi")
                            .andThen(serviceName("third"))
                            .andThen(with(version, "three"))
                            .andThen(with(limit, "500m"))
                            .andThen(app("c")))) {

                assertThat(db.edit(edit).awaitReady().plan.restarts()).isZero();
                int after = acknowledged.get();
                Wait.until("a further write is acknowledged", () -> writer.isDone() || acknowledged.get() > after);
                assertThat(writer).isNotDone();
            }
            writing.set(false);
            writer.join();
        }

        db.awaitSetSettled();
        assertThat(db.identities()).isEqualTo(pods);
        assertThat(mebibytes(db, "db-0")).isGreaterThan(2800);
        Pod pod = db.pods().get(0);
        assertThat(List.of(
                        pod.label("app"),
                        pod.label("version"),
                        db.set().setSpec().serviceName()))
                .containsExactly("c", "three", "third");
        assertThat(pod.status().path("containerStatuses").findValuesAsText("cpu"))
                .contains("500m");

        // A new process has only what is on the volume.
        db.deletePod("db-0");
        List<String> written = IntStream.rangeClosed(1, acknowledged.get())
                .mapToObj(String::valueOf)
                .toList();
        Wait.eventually(() -> {
            assertThat(db.pods().get(0).uid()).isNotEqualTo(pod.uid());
            try (Client client = new Client(db.pods().get(0))) {
                assertThat(client.list("log")).isEqualTo(written);
            }
        });
        System.out.println("Redis acknowledged " + acknowledged + " writes, and has them all");
    }
}
