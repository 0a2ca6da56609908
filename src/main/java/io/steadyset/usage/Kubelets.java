package io.steadyset.usage;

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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Asks each node's kubelet for its {@code /stats/summary}, with the operator's own token. */
final class Kubelets implements UsageSource {
    private static final Duration CREDENTIALS_KEPT = Duration.ofMinutes(1);
    private static final String OR_PROMETHEUS = ", or set STEADYSET_PROMETHEUS_URL on the operator.";

    private final Api api;
    private final Settings settings;
    private final Fetcher fetcher;
    private final Clock clock;
    /** By node, for as long as it answers there. */
    private final Map<String, String> addresses = new ConcurrentHashMap<>();

    private @Nullable Credentials credentials;

    private record Credentials(@Nullable String token, List<Buffer> authorities, Instant read) {}

    Kubelets(Api api, Settings settings, Fetcher fetcher, Clock clock) {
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
        Credentials current = credentials();
        return fetcher.get(
                addresses.computeIfAbsent(node, this::address),
                current.authorities(),
                current.token(),
                Reading::inSummary,
                failure -> {
                    addresses.remove(node);
                    return UsageSource.unknown(
                            "the kubelet of " + node + " " + failure.words(),
                            (failure.unverified()
                                            ? "If it is self-signed, give the kubelets serverTLSBootstrap, name their CA's file in STEADYSET_USAGE_CA"
                                            : failure.status() == 401 || failure.status() == 403
                                                    ? "Bind the ClusterRole steadyset-usage"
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

    /** The token and the cluster's CA are rotated. A kubeconfig that skips verification does not do so for the kubelets. */
    private Credentials credentials() {
        if (credentials != null && clock.instant().isBefore(credentials.read().plus(CREDENTIALS_KEPT)))
            return credentials;
        Config config = Config.autoConfigure(null);
        List<Buffer> authorities = new ArrayList<>();
        if (config.getCaCertData() != null)
            authorities.add(Buffer.buffer(Base64.getMimeDecoder().decode(config.getCaCertData())));
        else if (config.getCaCertFile() != null) authorities.add(Fetcher.read(Path.of(config.getCaCertFile())));
        settings.usageCa().map(Fetcher::read).ifPresent(authorities::add);
        credentials = new Credentials(config.getAutoOAuthToken(), authorities, clock.instant());
        return credentials;
    }
}
