package io.steadyset.autoscaling.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Settings;
import io.steadyset.model.Json;
import io.steadyset.model.Names;
import io.steadyset.model.Reading;
import io.steadyset.model.WatchedClaim;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Asks Prometheus for the kubelets' volume series, a namespace at a time. */
record Prometheus(URI url, Settings settings, Fetcher fetcher) implements UsageSource {
    /** A sample has the time of its scrape, and the kubelet measures every one to two minutes. */
    private static final Duration LAG = Duration.ofMinutes(2);

    private static final String PREFIX = "kubelet_volume_stats_";
    private static final Map<String, String> FIELDS = new TreeMap<>(Map.of(
            "used_bytes",
            "usedBytes",
            "available_bytes",
            "availableBytes",
            "capacity_bytes",
            "capacityBytes",
            "inodes",
            "inodes",
            "inodes_used",
            "inodesUsed"));

    @Override
    public String target(WatchedClaim claim, WatchedClaim.Mount mount) {
        return claim.namespace();
    }

    /**
     * Sends one query for each metric, since Google Managed Prometheus takes no pattern for a name. Each query is for a
     * range, since an instant query would put the present time on an old sample.
     */
    @Override
    public CompletableFuture<Map<String, Reading>> ask(String namespace) {
        if (settings.prometheusTokenFile().isPresent() && !"https".equals(url.getScheme()))
            throw UsageSource.unknown(
                    "the token for Prometheus is sent only over HTTPS", "Correct STEADYSET_PROMETHEUS_URL.");
        List<CompletableFuture<JsonNode>> answers = FIELDS.keySet().stream()
                .map(name ->
                        query(PREFIX + name + "{namespace=\"" + namespace + "\"}[" + Reading.FRESH.toSeconds() + "s]"))
                .toList();
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> readings(Json.array(
                        answers.stream().flatMap(answer -> answer.join().valueStream()))));
    }

    private CompletableFuture<JsonNode> query(String query) {
        return fetcher.get(
                url.toString().replaceFirst("/+$", "") + "/api/v1/query?query=" + Names.encode(query),
                settings.usageCa().map(Fetcher::read).stream().toList(),
                settings.prometheusTokenFile()
                        .map(file -> Fetcher.read(file).toString())
                        .orElse(null),
                answer -> answer.requiredAt("/data/result"),
                failure -> UsageSource.unknown(
                        "Prometheus " + failure.words(),
                        "Check STEADYSET_PROMETHEUS_URL, STEADYSET_PROMETHEUS_TOKEN_FILE and STEADYSET_USAGE_CA on the operator."));
    }

    /**
     * A reading is the samples of one scrape. A scrape may come between two queries, so one that lacks a name yields to the one before. Of
     * several nodes or replicas of Prometheus that have a claim, the latest counts.
     */
    static Map<String, Reading> readings(JsonNode allSeries) {
        record Scrape(JsonNode labels, long millis) {}
        Map<Scrape, ObjectNode> scrapes = new HashMap<>();
        for (JsonNode series : allSeries) {
            String field = FIELDS.get(series.at("/metric/__name__").asText().replace(PREFIX, ""));
            JsonNode labels = Json.copy(series.path("metric")).without("__name__");
            series.path("values")
                    .valueStream()
                    .skip(Math.max(0, series.path("values").size() - 2))
                    .forEach(sample -> {
                        double value = sample.path(1).asDouble(Double.NaN);
                        if (field != null && Double.isFinite(value))
                            scrapes.computeIfAbsent(
                                            new Scrape(
                                                    labels,
                                                    Math.round(1000
                                                            * sample.path(0).asDouble())),
                                            any -> Json.object())
                                    .put(field, (long) value);
                    });
        }
        Map<JsonNode, Integer> whole = new HashMap<>();
        scrapes.forEach((scrape, stats) -> whole.merge(scrape.labels(), stats.size(), Math::max));
        scrapes.entrySet()
                .removeIf(scrape -> scrape.getValue().size()
                        < whole.getOrDefault(scrape.getKey().labels(), 0));
        Map<String, Reading> readings = new HashMap<>();
        scrapes.forEach((scrape, stats) -> Reading.of(stats, Instant.ofEpochMilli(scrape.millis()), LAG, false)
                .ifPresent(reading -> readings.merge(
                        Reading.key(
                                scrape.labels().path("namespace").asText(),
                                scrape.labels().path("persistentvolumeclaim").asText()),
                        reading,
                        Reading::later)));
        return readings;
    }
}
