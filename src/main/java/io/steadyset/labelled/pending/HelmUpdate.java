package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * An upgrade or rollback by Helm's client-side merge, whose manifests cannot be read from here. What the chart names
 * is inferred instead: the fields that Helm owned when the hold began, and those that it has set since.
 *
 * <p>Helm sends a removal once. A later request that leaves the field at its live value may have it back in the chart or
 * still lack it. The field stays removed, unless the request also takes back what was held beside it. That loses least:
 * the next upgrade restores a field that is wrongly missing, and would never remove one that is wrongly there.
 *
 * @param chart the {@link Outline} of what Helm's last manifest named
 */
record HelmUpdate(JsonNode live, JsonNode sent, JsonNode wanted, JsonNode chart) {
    /** A field that goes to one of these values has most likely left the chart. */
    private static final Map<String, Set<String>> DEFAULTS = Map.ofEntries(
            Map.entry("podManagementPolicy", Set.of("OrderedReady")),
            Map.entry("revisionHistoryLimit", Set.of("10")),
            Map.entry("serviceName", Set.of("")),
            Map.entry("terminationGracePeriodSeconds", Set.of("30")),
            Map.entry("dnsPolicy", Set.of("ClusterFirst")),
            Map.entry("schedulerName", Set.of("default-scheduler")),
            Map.entry("terminationMessagePath", Set.of("/dev/termination-log")),
            Map.entry("terminationMessagePolicy", Set.of("File")),
            Map.entry("timeoutSeconds", Set.of("1")),
            Map.entry("periodSeconds", Set.of("10")),
            Map.entry("failureThreshold", Set.of("3")),
            Map.entry("successThreshold", Set.of("1")),
            Map.entry("scheme", Set.of("HTTP")),
            Map.entry("defaultMode", Set.of("420")));

    /** Each has one of several alternatives, as the items of env and volumes do. */
    private static final Set<String> ONE_OF =
            Set.of("readinessProbe", "livenessProbe", "startupProbe", "postStart", "preStop", "valueFrom");

    /** None is valid in part. */
    private static final Set<String> HANDLERS = Set.of("httpGet", "tcpSocket", "grpc");

    /** Helm's field manager is the name of its program, such as helm3 or helm-controller. */
    static boolean isHelm(String manager) {
        return manager.contains("helm");
    }

    /** What a chart is taken to name, of the fields that Helm has written. */
    static JsonNode named(JsonNode written, JsonNode spec) {
        return Outline.within(
                "",
                written,
                spec,
                (field, value) -> value.isValueNode()
                        && DEFAULTS.getOrDefault(field, Set.of()).contains(value.asText()));
    }

    /** What the request shows by itself. */
    Replay.Naming evident() {
        JsonNode seen = Outline.within(
                "", Outline.union(chart, changed("", "", live, sent, wanted)), sent, (field, value) -> false);
        return new Replay.Naming(chart, seen, Outline.NONE);
    }

    /** What the request names. Where the request looks like a rollback, its removals are undone. */
    Replay.Naming naming() {
        JsonNode seen = evident().now();
        ObjectNode merged = Replay.of(live, sent, wanted, evident());
        Predicate<String> takenBack = field ->
                sent.path(field).equals(live.path(field)) && !merged.path(field).equals(wanted.path(field));

        ObjectNode back = Json.object();
        boolean immutableAsLive =
                new SetSpec(live).immutableChangesTo(new SetSpec(sent)).isEmpty();
        if (immutableAsLive && PendingChange.FIELDS.stream().anyMatch(takenBack)) {
            back = Json.copy(sent);
        } else if (takenBack.test("selector")) {
            back.set("selector", sent.path("selector"));
            back.withObject("/template/metadata").set("labels", sent.at("/template/metadata/labels"));
        }
        return new Replay.Naming(chart, Outline.union(seen, Outline.of("", back)), Outline.NONE);
    }

    /** The outline of what the request sets, and of what it must therefore have. */
    private static JsonNode changed(String parent, String field, JsonNode live, JsonNode sent, JsonNode wanted) {
        if (sent.isMissingNode()
                || (sent.equals(live) && wanted.isMissingNode())
                || (sent.equals(live) && sent.equals(wanted))) return Outline.NONE;
        Map<String, JsonNode> lives = Outline.members(field, live).orElse(null);
        JsonNode all = Outline.of(field, sent);
        if (lives == null || all.isBoolean()) return sent.equals(live) ? Outline.NONE : all;
        boolean item = !parent.isEmpty() && field.isEmpty();
        // What was to go is back in the chart, if Helm sets anything in it.
        if (wanted.isMissingNode() && (item || ONE_OF.contains(field) || HANDLERS.contains(field))) return all;
        // So is the live alternative, if the wanted one has gone and no third has come.
        if ((ONE_OF.contains(field) || (item && Set.of("env", "volumes").contains(parent)))
                && Json.keys(live).containsAll(Json.keys(sent))
                && !Json.keys(sent).containsAll(Json.keys(wanted))) return all;

        Map<String, JsonNode> wanteds = Outline.members(field, wanted).orElse(Map.of());
        ObjectNode outline = Json.object();
        Outline.members(field, sent)
                .orElse(Map.of())
                .forEach((key, member) -> Json.put(
                        outline,
                        key,
                        changed(
                                field,
                                sent.isArray() ? "" : key,
                                lives.getOrDefault(key, Outline.NONE),
                                member,
                                wanteds.getOrDefault(key, Outline.NONE))));
        return outline.isEmpty() && sent.equals(live) ? Outline.NONE : outline;
    }
}
