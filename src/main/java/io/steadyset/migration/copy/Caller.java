package io.steadyset.migration.copy;

import io.steadyset.api.CopyReport;
import io.steadyset.api.Peer;
import io.steadyset.model.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches the Job beside the new volumes. After a cut it connects again, and goes on with the request that it was at. */
final class Caller implements AutoCloseable {
    private static final Duration FIRST_CONTACT = Duration.ofSeconds(45);

    private final HttpClient client;
    private final Peer peer;
    private final List<String> program;
    private final Duration patience;
    private final Workers workers;
    private final LongConsumer heard;
    private final AtomicLong serial = new AtomicLong();
    private volatile boolean reached;

    @SuppressWarnings("ArrayRecordComponent")
    private record Reply(int code, byte[] body) {}

    /**
     * @param program the command that starts this program
     * @param patience how long a cut may last
     * @param heard is told after each try for how many seconds there has been no answer
     */
    Caller(Link link, Peer peer, List<String> program, Duration patience, Workers workers, LongConsumer heard) {
        HttpClientOptions options = new HttpClientOptions()
                // Only one certificate is trusted, so its name does not matter.
                .setVerifyHost(false)
                .setMaxPoolSize(2 * Workers.COUNT)
                .setMaxChunkSize(1 << 20)
                .setConnectTimeout(3000)
                .setIdleTimeout((int) Link.ANSWER_WITHIN.multipliedBy(3).toSeconds());
        link.secure(options, peer);
        this.client = link.vertx.createHttpClient(options);
        this.peer = peer;
        this.program = program;
        this.patience = patience;
        this.workers = workers;
        this.heard = heard;
    }

    Destination volume(int index) {
        return new Destination() {
            @Override
            public Request.Answer ask(Request request) throws IOException {
                return call(index, request);
            }

            @Override
            public boolean rsync(Rsync rsync) throws IOException {
                return relay(this, rsync);
            }
        };
    }

    private Request.Answer call(int volume, Request request) throws IOException {
        String path = "/" + volume + "/" + Thread.currentThread().getId() + "/" + serial.incrementAndGet();
        byte[] body = Link.CBOR.writeValueAsBytes(request);
        @Nullable Instant cut = null;
        while (true) {
            Instant asked = Instant.now();
            Reply reply = post(path, body);
            if (reply.code() != 0) heard.accept(0);
            if (reply.code() == 200) return Link.CBOR.readValue(reply.body(), Request.Answer.class);
            if (reply.code() == Link.FAILED) {
                Link.Failed failed = Json.MAPPER.readValue(reply.body(), Link.Failed.class);
                throw new CopyFailure(failed.fault(), failed.detail());
            }
            if (reply.code() == Link.ASK_AGAIN) {
                body = new byte[0];
                cut = null;
                continue;
            }
            if (cut == null) cut = asked;
            heard.accept(Duration.between(cut, Instant.now()).toSeconds());
            if (Instant.now().isAfter(cut.plus(reached ? patience : FIRST_CONTACT)))
                throw new CopyFailure(reached ? CopyReport.Fault.Disconnected : CopyReport.Fault.Unreachable, "");
            Workers.pause(100);
        }
    }

    /** The code is 0 if there is no answer. */
    private Reply post(String path, byte[] body) {
        return client.request(HttpMethod.POST, Peer.PORT, peer.address(), path)
                .compose(request -> request.send(Buffer.buffer(body))
                        .compose(response ->
                                response.body().map(answer -> new Reply(response.statusCode(), answer.getBytes()))))
                .onSuccess(any -> reached = true)
                .otherwise(new Reply(0, new byte[0]))
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    private boolean relay(Destination to, Rsync rsync) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<Boolean> relayed = workers.begin(() -> {
                try (Socket socket = server.accept()) {
                    return pump(socket, to);
                }
            });
            String shell = program.stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "));
            Rsync.Ending near = rsync.run(List.of(
                    "--blocking-io",
                    "--rsh=" + shell + " " + Relay.COMMAND + " " + server.getLocalPort(),
                    "peer:volume/"));
            if (near.code() != 0 && relayed.isCompletedExceptionally()) unlessHungUp(relayed);
            return rsync.judge(Stream.concat(
                            Stream.of(near),
                            Stream.ofNullable(to.ask(new Request.EndRsync()).ending()))
                    .toList());
        }
    }

    private static void unlessHungUp(CompletableFuture<Boolean> relayed) throws IOException {
        try {
            Workers.result(relayed);
        } catch (java.net.SocketException hungUp) {
            // rsync has given up, and says why.
        }
    }

    private boolean pump(Socket socket, Destination to) throws IOException {
        socket.setTcpNoDelay(true);
        InputStream input = socket.getInputStream();
        to.ask(new Request.StartRsync(
                List.of(new DataInputStream(input).readUTF().split("\0", -1))));
        var unused = workers.begin(() -> {
            byte[] chunk;
            do {
                chunk = RsyncServer.chunkOf(input);
                to.ask(new Request.ToRsync(chunk));
            } while (chunk.length > 0);
            return true;
        });
        for (byte[] chunk = to.ask(new Request.FromRsync()).bytes();
                chunk.length > 0;
                chunk = to.ask(new Request.FromRsync()).bytes())
            socket.getOutputStream().write(chunk);
        return true;
    }

    /** If this does not get through, the operator deletes the other Job. */
    @Override
    public void close() {
        if (reached) post(Link.END, new byte[0]);
    }
}
