package io.steadyset.cli.command;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.cli.inventory.Findings;
import io.steadyset.cli.inventory.Holding;
import io.steadyset.cli.kubeconfig.ProxiedUsage;
import io.steadyset.cli.output.Screen;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Names;
import io.steadyset.model.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code volumes} shows. */
record VolumesView(List<Holding> holdings, ProxiedUsage usage, List<Findings.Finding> findings) {
    ObjectNode data() {
        ObjectNode data = Json.object();
        ArrayNode items = data.putArray("items");
        for (Holding holding : holdings) {
            Claim claim = holding.claim();
            List<String> differences = holding.differences();
            items.addObject()
                    .put("namespace", claim.namespace())
                    .put("statefulSet", holding.set())
                    .put("name", claim.name())
                    .put("state", holding.state().name())
                    .put("storageClass", requireNonNullElse(claim.storageClass(), ""))
                    .put("capacityBytes", claim.capacity().bytes())
                    .put("usedBytes", usage.of(claim).map(Reading::used).orElse(null))
                    .put("differs", !differences.isEmpty())
                    .set("differences", Json.tree(differences));
        }
        data.set(
                "findings",
                Json.array(findings.stream()
                        .map(finding ->
                                Json.object().put("message", finding.what()).put("command", finding.command()))));
        return data;
    }

    List<String> lines(boolean withNamespace) {
        if (holdings.isEmpty()) return List.of("No claims of StatefulSets.");
        List<List<String>> rows = new ArrayList<>(List.of(
                List.of("NAMESPACE", "CLAIM", "STATEFULSET", "CLASS", "CAPACITY", "USED", "USE", "STATE", "DIFFERS")));
        for (Holding holding : holdings) {
            Claim claim = holding.claim();
            Optional<Reading> reading = usage.of(claim);
            rows.add(List.of(
                    claim.namespace(),
                    claim.name(),
                    holding.set(),
                    requireNonNullElse(claim.storageClass(), "-"),
                    !claim.bound()
                            ? "unbound"
                            : claim.capacity()
                                    + (claim.capacity().below(claim.request()) ? " (to " + claim.request() + ")" : ""),
                    reading.map(known -> Names.bytes(known.used())).orElse("-"),
                    reading.map(ProxiedUsage::bar).orElse("-"),
                    holding.state().name(),
                    Stream.concat(holding.differences().stream(), claim.autoscaled().map(any -> "autoscaled").stream())
                            .collect(Collectors.joining("; "))));
        }
        List<String> lines = new ArrayList<>(Screen.table(rows.stream()
                .map(row -> row.subList(withNamespace ? 0 : 1, row.size()))
                .toList()));
        lines.add("");
        lines.add(totals());
        unknown().ifPresent(lines::add);
        findings.forEach(finding -> lines.addAll(List.of("", finding.what() + ":", "  " + finding.command())));
        return lines;
    }

    private String totals() {
        List<Reading> known = holdings.stream()
                .flatMap(holding -> usage.of(holding.claim()).stream())
                .toList();
        List<Holding> left = holdings.stream()
                .filter(holding -> holding.state() != Holding.State.InUse)
                .toList();
        return Names.count(holdings.size(), "claim") + " with " + capacity(holdings)
                + (known.isEmpty()
                        ? ""
                        : "; "
                                + Names.bytes(
                                        known.stream().mapToLong(Reading::used).sum()) + " used"
                                + (known.size() < holdings.size() ? " on the " + known.size() + " measured" : ""))
                + (left.isEmpty() ? "" : "; " + capacity(left) + " in " + Names.count(left.size(), "leftover")) + ".";
    }

    private static String capacity(List<Holding> which) {
        return Names.bytes(which.stream()
                .mapToLong(holding -> holding.claim().capacity().bytes())
                .sum());
    }

    private Optional<String> unknown() {
        if (!usage.gap().isEmpty()) return Optional.of(usage.gap());
        return holdings.stream()
                        .anyMatch(holding -> holding.pod() != null
                                && usage.of(holding.claim()).isEmpty())
                ? Optional.of(
                        "A kubelet has no usage for a pod that is new or crashing, a block volume, a volume that is a directory, or a driver without statistics.")
                : Optional.empty();
    }
}
