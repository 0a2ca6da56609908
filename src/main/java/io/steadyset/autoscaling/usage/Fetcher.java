package io.steadyset.autoscaling.usage;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gets JSON, with no redirects and with capped time and size. Over HTTPS nothing is sent before the certificate and its name are verified. */
final class Fetcher {
    private static final long LONGEST_MILLIS = 10_000;
    private static final int LONGEST_ANSWER = 16 << 20;

    private final Vertx vertx;
    private final Executor parser;
    private List<Buffer> trusted = List.of();
    private @Nullable HttpClient client;

    /** Why there is no answer. A body never reaches a status. */
    record Failure(boolean unverified, int status) {
        String words() {
            return unverified
                    ? "has a certificate that cannot be verified"
                    : status == 0
                            ? "does not answer"
                            : status == 200 ? "gives an answer that cannot be read" : "answers " + status;
        }
    }

    Fetcher(Vertx vertx, Executor parser) {
        this.vertx = vertx;
        this.parser = parser;
    }

    static Buffer read(Path file) {
        try {
            return Buffer.buffer(Files.readAllBytes(file));
        } catch (IOException e) {
            throw UsageSource.unknown(
                    "the operator cannot read " + file, "Mount it, or correct the setting that names it.");
        }
    }

    /** @param authorities as PEM; none for the public ones */
    <T> CompletableFuture<T> get(
            String url,
            List<Buffer> authorities,
            @Nullable String token,
            Function<JsonNode, T> read,
            Function<Failure, RuntimeException> failed) {
        RequestOptions options = new RequestOptions().setAbsoluteURI(url).setFollowRedirects(false);
        if (token != null) options.addHeader("Authorization", "Bearer " + token.strip());
        CompletableFuture<Buffer> answer = new CompletableFuture<>();
        Consumer<Failure> fail = failure -> answer.completeExceptionally(failed.apply(failure));
        Handler<Throwable> broken = error -> fail.accept(new Failure(
                Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                        .anyMatch(java.security.GeneralSecurityException.class::isInstance),
                0));
        client(authorities)
                .request(options)
                .compose(request -> {
                    var unused = answer.whenComplete(
                            (body, error) -> request.connection().close());
                    return request.send().onSuccess(response -> {
                        Buffer body = Buffer.buffer();
                        if (response.statusCode() != 200) fail.accept(new Failure(false, response.statusCode()));
                        response.exceptionHandler(broken)
                                .endHandler(end -> answer.complete(body))
                                .handler(chunk -> {
                                    if (body.length() + chunk.length() > LONGEST_ANSWER)
                                        fail.accept(new Failure(false, 200));
                                    else body.appendBuffer(chunk);
                                });
                    });
                })
                .onFailure(broken);
        long timer = vertx.setTimer(LONGEST_MILLIS, expired -> fail.accept(new Failure(false, 0)));
        return answer.whenComplete((body, error) -> vertx.cancelTimer(timer))
                .thenApplyAsync(
                        body -> {
                            try {
                                return read.apply(Json.MAPPER.readTree(body.getBytes()));
                            } catch (IOException | RuntimeException unreadable) {
                                throw failed.apply(new Failure(false, 200));
                            }
                        },
                        parser);
    }

    /** Authorities are rotated while the operator runs. */
    private HttpClient client(List<Buffer> authorities) {
        if (client != null && authorities.equals(trusted)) return client;
        HttpClientOptions options = new HttpClientOptions()
                .setKeepAlive(false)
                .setVerifyHost(true)
                .setMaxPoolSize(64)
                .setConnectTimeout((int) LONGEST_MILLIS);
        PemTrustOptions trust = new PemTrustOptions();
        authorities.forEach(trust::addCertValue);
        if (!authorities.isEmpty()) options.setTrustOptions(trust);
        HttpClient next = vertx.createHttpClient(options);
        if (client != null) client.close();
        trusted = authorities;
        client = next;
        return next;
    }
}
