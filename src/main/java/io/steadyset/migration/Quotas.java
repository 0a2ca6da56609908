package io.steadyset.migration;

import io.steadyset.api.Reason;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.Size;
import io.steadyset.model.Stored;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every old volume stays, so the namespace needs room for the old and the new volumes together. */
public final class Quotas {
    private Quotas() {}

    public static Optional<Problem> lacking(List<Stored> quotas, List<MigrationPlan.Item> items) {
        Map<String, BigDecimal> needs = new TreeMap<>();
        for (MigrationPlan.Item item : items) {
            if (item.previous() != null) continue;
            String className = item.className();
            for (String prefix : List.of("", className + ".storageclass.storage.k8s.io/")) {
                needs.merge(prefix + "requests.storage", item.target().request().amount(), BigDecimal::add);
                needs.merge(prefix + "persistentvolumeclaims", BigDecimal.ONE, BigDecimal::add);
            }
        }
        return lacking(quotas, needs, ", and the old volumes stay", "Raise it, or move fewer ordinals at a time.");
    }

    /** A dry run tries one at a time. */
    static Optional<Problem> lackingForJobs(List<Stored> quotas, int jobs) {
        Map<String, BigDecimal> needs = new TreeMap<>();
        Stream.of("pods", "count/pods", "count/jobs.batch")
                .forEach(resource -> needs.put(resource, BigDecimal.valueOf(jobs)));
        return lacking(
                quotas.stream()
                        .filter(quota ->
                                !quota.spec().has("scopes") && !quota.spec().has("scopeSelector"))
                        .toList(),
                needs,
                ", for the Jobs on the two nodes",
                "Raise it.");
    }

    private static Optional<Problem> lacking(
            List<Stored> quotas, Map<String, BigDecimal> needs, String why, String remedy) {
        return quotas.stream()
                .flatMap(quota -> needs.entrySet().stream()
                        .filter(need -> quota.spec().path("hard").has(need.getKey())
                                && Size.of(quota.status().path("used").path(need.getKey()))
                                                .amount()
                                                .add(need.getValue())
                                                .compareTo(Size.of(quota.spec()
                                                                .path("hard")
                                                                .path(need.getKey()))
                                                        .amount())
                                        > 0)
                        .map(need -> Problem.of(
                                Reason.QuotaExceeded,
                                "volume",
                                "ResourceQuota " + quota.name() + " has no room for "
                                        + (need.getKey().endsWith("storage")
                                                ? Names.bytes(need.getValue().longValue())
                                                : need.getValue())
                                        + " more of " + need.getKey() + why,
                                remedy)))
                .findFirst();
    }
}
