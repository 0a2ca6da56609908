package io.steadyset.webhook;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.steadyset.kube.Api;
import io.steadyset.kube.Directory;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Settings;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.KeyPairs.Pair;
import io.steadyset.model.Names;
import io.steadyset.model.Specs;
import io.steadyset.set.Planning;
import io.steadyset.set.Preview;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SSLOptions;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Serves admission reviews, on every replica. A review that fails lets the request pass, as a plain cluster would. */
@Singleton
public final class Webhook {
    private static final Logger LOG = Logger.getLogger(Webhook.class);
    /** Two objects of the largest size that the API server takes. */
    private static final int LONGEST_REVIEW = 7 << 20;

    /** The API server names the webhook's {@code timeoutSeconds} in the query. */
    private static final Pattern TIMEOUT = Pattern.compile("timeout=([0-9]{1,2})s");

    private final Vertx vertx;
    private final Settings settings;
    private final LiveCluster cluster;
    private final Certificates certificates;
    private final String host;
    private final Counter errors;
    private final Clock clock;
    private @Nullable HttpServer server;
    private @Nullable Pair served;
    private volatile @Nullable String secretPath;
    private Instant nextLook = Instant.EPOCH;
    private final Map<List<Object>, Boolean> rights = new ConcurrentHashMap<>();

    Webhook(
            Vertx vertx,
            KubernetesClient client,
            Settings settings,
            Directory directory,
            MeterRegistry registry,
            Clock clock,
            @ConfigProperty(name = "quarkus.http.host") String host) {
        this.vertx = vertx;
        this.settings = settings;
        this.host = host;
        this.errors = Counter.builder("steadyset.webhook.errors")
                .description("Reviews that the webhook could not finish")
                .register(registry);
        this.clock = clock;
        this.cluster = new LiveCluster(new Api(client), directory);
        this.certificates = new Certificates(
                cluster.api(),
                requireNonNullElse(client.getNamespace(), "default"),
                settings.webhookName(),
                settings.webhookCertificates(),
                settings.webhookLifetime());
    }

    /** Starts serving if that is configured, and keeps the certificate current. Returns what stands in the way, if anything. */
    public String maintain() {
        if (settings.webhookPort().isEmpty()) return "";
        try {
            Pair pair = certificates.current(clock.instant());
            rights.clear();
            findSecretPath();
            if (pair.equals(served)) return "";
            var keys = new PemKeyCertOptions()
                    .setCertValue(Buffer.buffer(pair.certificate()))
                    .setKeyValue(Buffer.buffer(pair.key()));
            if (server == null) {
                server = vertx.createHttpServer(
                                new HttpServerOptions().setSsl(true).setKeyCertOptions(keys))
                        .requestHandler(this::receive)
                        .exceptionHandler(handshake -> LOG.debug("Webhook connection failed", handshake))
                        .listen(settings.webhookPort().getAsInt(), host)
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join();
            } else {
                server.updateSSLOptions(new SSLOptions().setKeyCertOptions(keys))
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join();
            }
            served = pair;
            return "";
        } catch (ApiError | IOException e) {
            if (e instanceof ApiError error && error.code() == 409) return "";
            return "The webhook has no certificate: " + e.getMessage()
                    + ". Apply src/main/kubernetes/webhook.yaml, or unset STEADYSET_WEBHOOK_PORT.";
        } catch (RuntimeException e) {
            return "The webhook cannot serve its certificate on port "
                    + settings.webhookPort().getAsInt() + ": "
                    + requireNonNullElse(e.getCause(), e).getMessage()
                    + ". A certificate needs a subject, such as a commonName.";
        }
    }

    /** Under OLM there is none, and the configuration has another name. */
    private void findSecretPath() {
        if (clock.instant().isBefore(nextLook)) return;
        try {
            secretPath = new SecretPath(cluster.api(), settings.webhookName())
                    .ensure()
                    .orElse(null);
        } catch (ApiError e) {
            if (e.refused() || e.code() == 404) nextLook = clock.instant().plus(Duration.ofMinutes(1));
        }
    }

    private void receive(HttpServerRequest request) {
        Api hurried = cluster.api().within(timeForChecks(request));
        Buffer body = Buffer.buffer();
        request.handler(chunk -> {
                    if (body.length() + chunk.length() > LONGEST_REVIEW)
                        request.connection().close();
                    else body.appendBuffer(chunk);
                })
                .endHandler(end -> vertx.executeBlocking(
                                () -> Json.text(review(
                                        request.path(),
                                        hurried,
                                        Json.parseOrEmpty(body.toString()).path("request"))),
                                false)
                        .onSuccess(answer -> request.response()
                                .putHeader("Content-Type", Api.JSON)
                                .end(answer))
                        .onFailure(
                                fault -> request.response().setStatusCode(500).end()));
    }

    /** The rest of the time is for the answer to arrive. */
    private static Duration timeForChecks(HttpServerRequest request) {
        Matcher timeout = TIMEOUT.matcher(requireNonNullElse(request.query(), ""));
        return Duration.ofSeconds(timeout.find() ? Integer.parseInt(timeout.group(1)) : 30)
                .multipliedBy(7)
                .dividedBy(10);
    }

    private ObjectNode review(String path, Api hurried, JsonNode request) {
        String namespace = request.path("namespace").asText();
        // Where no operator would act on it, holding a field back would swallow the change.
        if (namespace.isEmpty() || !settings.watches(namespace) || Json.deeperThan(request, 2 * Specs.MAX_DEPTH))
            return Verdict.PASS.review(request);
        String secret = secretPath;
        Caller caller = new Caller(
                cluster,
                hurried::allowsUser,
                request,
                secret != null
                        && MessageDigest.isEqual(
                                secret.getBytes(StandardCharsets.UTF_8), path.getBytes(StandardCharsets.UTF_8)),
                rights);
        Verdict verdict = judge(path, hurried, request, caller);
        return (verdict.equals(Verdict.PASS) || caller.isCredible() ? verdict : Verdict.PASS).review(request);
    }

    private Verdict judge(String path, Api hurried, JsonNode request, Caller caller) {
        Preview preview = preview(cluster);
        Checks checks = new Checks(preview(new LiveCluster(hurried, cluster.directory())), e -> report(request, e));
        try {
            if (path.equals("/guard")) return new Guard(preview).of(request);
            return request.at("/kind/kind").asText().equals("StatefulSet")
                    ? new StatefulSetReview(preview, checks, settings.handled(), caller).of(request)
                    : new ResourceReview(preview, caller).of(request);
        } catch (RuntimeException e) {
            // The webhook runs before the schema is checked, so a resource may have any shape.
            report(request, e);
            return Verdict.warn(List.of("SteadySet could not review this request, so it goes on as on a plain cluster"
                    + (caller.isApiServer() ? ": " + cause(e) : ".")));
        }
    }

    private Preview preview(LiveCluster source) {
        return new Preview(source, Planning.Purpose.REVIEW, clock.instant());
    }

    private void report(JsonNode request, RuntimeException e) {
        errors.increment();
        LOG.warnf(
                e instanceof ApiError ? null : e,
                "%s",
                Names.printable(request.path("namespace").asText() + "/"
                        + request.path("name").asText() + ": the webhook failed: " + cause(e)));
    }

    private static String cause(RuntimeException e) {
        return e instanceof ApiError error ? error.brief() : e.getClass().getSimpleName();
    }
}
