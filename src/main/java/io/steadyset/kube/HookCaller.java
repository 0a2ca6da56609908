package io.steadyset.kube;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Hook;
import io.steadyset.model.HookTarget;
import io.steadyset.model.Json;
import io.steadyset.model.Pod;
import io.steadyset.step.Reply;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** Makes HTTP calls to pods: no redirects, no proxy, and capped time and size. Like a probe, it does not verify certificates. */
@Singleton
public final class HookCaller {
    private static final Duration LONGEST_CALL = Duration.ofSeconds(10);
    private static final int LONGEST_ANSWER = 1 << 20;

    private final Vertx vertx;
    private final HttpClient client;

    HookCaller(Vertx vertx) {
        this.vertx = vertx;
        this.client = vertx.createHttpClient(new HttpClientOptions()
                .setTrustAll(true)
                .setVerifyHost(false)
                .setKeepAlive(false)
                .setConnectTimeout((int) LONGEST_CALL.toMillis()));
    }

    CompletableFuture<Reply> call(Pod pod, Hook call) {
        OptionalInt port = HookTarget.port(pod.spec(), call);
        String address = pod.address();
        if (port.isEmpty() || address.isEmpty())
            return CompletableFuture.completedFuture(Reply.none("the pod has no address with that port declared"));
        RequestOptions options = new RequestOptions()
                .setServer(SocketAddress.inetSocketAddress(port.getAsInt(), address))
                .setHost(address.contains(":") ? "[" + address + "]" : address)
                .setPort(port.getAsInt())
                .setSsl(call.scheme() == Hook.Scheme.HTTPS)
                .setMethod(HttpMethod.valueOf(requireNonNull(call.method()).name()))
                .setURI(HookTarget.expanded(requireNonNullElse(call.path(), "/"), pod))
                .setFollowRedirects(false);
        if (call.httpHeaders() != null)
            call.httpHeaders()
                    .forEach(header -> options.addHeader(header.name(), HookTarget.expanded(header.value(), pod)));

        Promise<Reply> answer = Promise.promise();
        long timer = vertx.setTimer(
                LONGEST_CALL.toMillis(),
                expired -> answer.tryComplete(Reply.none("no answer in " + LONGEST_CALL.toSeconds() + "s")));
        client.request(options)
                .compose(request -> {
                    answer.future().onComplete(any -> request.connection().close());
                    return (call.body() == null ? request.send() : request.send(HookTarget.expanded(call.body(), pod)))
                            .compose(response -> read(response, call));
                })
                .onComplete(result -> answer.tryComplete(
                        result.succeeded() ? result.result() : Reply.none("the pod cannot be reached")));
        return answer.future()
                .onComplete(any -> vertx.cancelTimer(timer))
                .toCompletionStage()
                .toCompletableFuture();
    }

    private static Future<Reply> read(HttpClientResponse response, Hook call) {
        String pointer = call.jsonPointer();
        Promise<Reply> answer = Promise.promise();
        response.exceptionHandler(answer::tryFail);
        boolean success = response.statusCode() / 100 == 2;
        if (!success || pointer == null)
            return Future.succeededFuture(new Reply(success, "it answers " + response.statusCode()));
        Buffer body = Buffer.buffer();
        response.handler(chunk -> {
            if (body.length() + chunk.length() > LONGEST_ANSWER)
                answer.tryComplete(Reply.none("the answer is longer than 1 MiB"));
            else body.appendBuffer(chunk);
        });
        response.endHandler(end -> answer.tryComplete(judge(
                body.getBytes(),
                pointer,
                call.expected() == null ? "" : call.expected().asText())));
        return answer.future();
    }

    static Reply judge(byte[] body, String pointer, String wanted) {
        JsonNode value;
        try {
            value = Json.MAPPER
                    .reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(body)
                    .at(pointer);
        } catch (IOException e) {
            return Reply.none("the answer is not JSON");
        }
        if (!value.isValueNode() || value.isNull()) return Reply.none("the answer has no value at " + pointer);
        boolean equal = value.asText().equals(wanted)
                || (value.isFloatingPointNumber() && value.asText().equals(wanted + ".0"));
        return new Reply(equal, pointer + (equal ? " is " : " is not yet ") + wanted);
    }
}
