package io.steadyset.autoscaling.usage;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.Config;
import io.steadyset.kube.Api;
import io.steadyset.kube.Settings;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Reading;
import io.steadyset.model.WatchedClaim;
import io.vertx.core.buffer.Buffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Asks each node's kubelet for its {@code /stats/summary}. A node can reuse a token, so it gets that of a ServiceAccount that may do nothing else. */
final class Kubelets implements UsageSource {
    private static final Duration CREDENTIALS_KEPT = Duration.ofMinutes(1);
    private static final Duration TOKEN_LIFE = Duration.ofHours(1);
    private static final String OR_PROMETHEUS = ", or set STEADYSET_PROMETHEUS_URL on the operator.";

    private final Api api;
    private final String namespace;
    private final Settings settings;
    private final Fetcher fetcher;
    private final Clock clock;
    /** By node, for as long as it answers there. */
    private final Map<String, String> addresses = new ConcurrentHashMap<>();

    private @Nullable Kept<List<Buffer>> authorities;
    private volatile @Nullable Kept<String> token;

    private record Kept<T>(T value, Instant until) {}

    /** @param namespace the operator's own */
    Kubelets(Api api, String namespace, Settings settings, Fetcher fetcher, Clock clock) {
        this.namespace = namespace;
        this.api = api;
        this.settings = settings;
        this.fetcher = fetcher;
        this.clock = clock;
    }

    @Override
    public String target(WatchedClaim claim, WatchedClaim.Mount mount) {
        return mount.node();
    }

    @Override
    public CompletableFuture<Map<String, Reading>> ask(String node) {
        return fetcher.get(
                addresses.computeIfAbsent(node, this::address), authorities(), token(), Reading::inSummary, failure -> {
                    String cause = "the kubelet of " + node + " " + failure.words();
                    if (failure.unverified())
                        return new Unverified(UsageSource.unknown(
                                        cause,
                                        "To do without Jobs, give the kubelets serverTLSBootstrap, name their CA's file in STEADYSET_USAGE_CA"
                                                + OR_PROMETHEUS)
                                .problem());
                    addresses.remove(node);
                    if (failure.status() == 401) token = null;
                    return UsageSource.unknown(
                            cause,
                            (failure.status() == 401 || failure.status() == 403
                                            ? "Bind the ClusterRole steadyset-stats to the ServiceAccount "
                                                    + settings.statsAccount()
                                            : "Check the node and that the operator can reach its kubelet's port")
                                    + OR_PROMETHEUS);
                });
    }

    private String address(String name) {
        JsonNode status;
        try {
            status = api.read(Kind.NODE.path("", name)).path("status");
        } catch (ApiError e) {
            throw e.unauthorised()
                    ? UsageSource.unknown(
                            "the operator may not read Nodes", "Bind the ClusterRole steadyset-usage" + OR_PROMETHEUS)
                    : UsageSource.unknown("Node " + name + " cannot be read", "Check that it exists.");
        }
        String host = status.path("addresses")
                .valueStream()
                .min(Comparator.comparing(
                        address -> !address.path("type").asText().equals("InternalIP")))
                .map(address -> address.path("address").asText())
                .orElse(name);
        return "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + status.at("/daemonEndpoints/kubeletEndpoint/Port").asInt() + "/stats/summary";
    }

    private String token() {
        Kept<String> kept = token;
        if (kept != null && clock.instant().isBefore(kept.until())) return kept.value();
        try {
            JsonNode issued = api.token(namespace, settings.statsAccount(), TOKEN_LIFE);
            // The server may give it a shorter life.
            kept = new Kept<>(
                    issued.at("/status/token").asText(),
                    clock.instant()
                            .plusSeconds(issued.at("/spec/expirationSeconds").asLong() / 2));
        } catch (ApiError e) {
            throw UsageSource.unknown(
                    "the operator gets no token of the ServiceAccount " + settings.statsAccount(),
                    "Apply that account and the Role steadyset-stats" + OR_PROMETHEUS);
        }
        token = kept;
        return kept.value();
    }

    /**
     * The certificate authorities are read again now and then, since they are rotated. The kubelets are verified even if
     * the kubeconfig skips verification.
     */
    private List<Buffer> authorities() {
        if (authorities != null && clock.instant().isBefore(authorities.until())) return authorities.value();
        Config config = Config.autoConfigure(null);
        List<Buffer> found = new ArrayList<>();
        if (config.getCaCertData() != null)
            found.add(Buffer.buffer(Base64.getMimeDecoder().decode(config.getCaCertData())));
        else if (config.getCaCertFile() != null) found.add(Fetcher.read(Path.of(config.getCaCertFile())));
        settings.usageCa().map(Fetcher::read).ifPresent(found::add);
        ofOpenShift().ifPresent(found::add);
        authorities = new Kept<>(found, clock.instant().plus(CREDENTIALS_KEPT));
        return found;
    }

    private Optional<Buffer> ofOpenShift() {
        try {
            return api.get(Kind.CONFIG_MAP, "openshift-config-managed", "kubelet-serving-ca")
                    .map(map -> map.at("/data/ca-bundle.crt").textValue())
                    .map(Buffer::buffer);
        } catch (ApiError e) {
            if (!e.unauthorised()) throw e;
            return Optional.empty();
        }
    }
}
