package io.steadyset.migration.copy;

import io.steadyset.api.Peer;
import io.steadyset.model.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Serves the new volumes to the Job beside the old ones. A request that comes again after a cut gets its first answer. */
final class Listener {
    private final Link link;
    private final List<Receiver> receivers;
    private final Workers workers;
    private final Runnable advanced;
    /** The last request of each of the caller's threads. */
    private final Map<String, Call> calls = new ConcurrentHashMap<>();

    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private record Call(long serial, CompletableFuture<byte[]> answer) {}

    Listener(Link link, List<Receiver> receivers, Workers workers, Runnable advanced) {
        this.link = link;
        this.receivers = receivers;
        this.workers = workers;
        this.advanced = advanced;
    }

    /** Returns once the other Job has ended. */
    void serve(String address, Peer peer) throws IOException {
        HttpServerOptions options =
                new HttpServerOptions().setClientAuth(ClientAuth.REQUIRED).setMaxChunkSize(1 << 20);
        link.secure(options, peer);
        link.vertx
                .createHttpServer(options)
                .exceptionHandler(stranger -> {})
                .requestHandler(request -> request.body().onSuccess(body -> answer(request, body)))
                .listen(Peer.PORT, address)
                .onFailure(ended::completeExceptionally);
        Workers.result(ended);
    }

    /** The path is the volume, the thread, and the request's number. */
    private void answer(HttpServerRequest request, Buffer body) {
        // Asking again is no progress.
        if (body.length() > 0) advanced.run();
        HttpServerResponse response = request.response();
        if (request.path().equals(Link.END)) {
            response.end().onComplete(any -> ended.complete(true));
            return;
        }
        String[] path = request.path().split("/", -1);
        long serial = Long.parseLong(path[3]);
        // A request that was held up in a cut connection may come after its successor.
        Call call = calls.compute(
                path[2],
                (thread, last) -> last != null && last.serial() >= serial
                        ? last
                        : new Call(
                                serial,
                                workers.begin(() -> Link.CBOR.writeValueAsBytes(Link.CBOR
                                        .readValue(body.getBytes(), Request.class)
                                        .on(receivers.get(Integer.parseInt(path[1])))))));
        var unused = call.answer()
                .copy()
                .completeOnTimeout(new byte[0], Link.ANSWER_WITHIN.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((bytes, error) -> {
                    if (error == null)
                        response.setStatusCode(bytes.length == 0 ? Link.ASK_AGAIN : 200)
                                .end(Buffer.buffer(bytes));
                    else {
                        CopyFailure failure = CopyFailure.of(error);
                        response.setStatusCode(Link.FAILED)
                                .end(Json.text(new Link.Failed(failure.fault, failure.detail)));
                    }
                });
    }
}
