package io.steadyset.operator.metrics;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Serves /q/metrics in pieces. Quarkus's own route holds the whole text several times over, and 1,000 sets make 7 MB of it. */
@Singleton
@SuppressWarnings("deprecation") // Quarkus's Prometheus extension is built on this registry.
final class MetricsRoute {
    private static final int PIECE = 16 * 1024;
    private static final long PATIENCE_SECONDS = 10;

    private final PrometheusMeterRegistry registry;

    MetricsRoute(PrometheusMeterRegistry registry) {
        this.registry = registry;
    }

    void register(@Observes Router router) {
        router.get("/q/metrics").order(-1).blockingHandler(this::serve, false);
    }

    private void serve(RoutingContext context) {
        String type = TextFormat.chooseContentType(context.request().getHeader("Accept"));
        HttpServerResponse response = context.response().setChunked(true).putHeader("Content-Type", type);
        try (Writer text = new BufferedWriter(pieces(response), PIECE)) {
            registry.scrape(text, type);
        } catch (IOException | CompletionException scraperHasGone) {
            context.request().connection().close();
        }
    }

    private static Writer pieces(HttpServerResponse response) {
        return new Writer() {
            @Override
            public void write(char[] text, int from, int length) {
                response.write(new String(text, from, length))
                        .toCompletionStage()
                        .toCompletableFuture()
                        .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                        .join();
            }

            @Override
            public void flush() {
                // Each piece has been sent by the time its write returns.
            }

            @Override
            public void close() {
                response.end();
            }
        };
    }
}
