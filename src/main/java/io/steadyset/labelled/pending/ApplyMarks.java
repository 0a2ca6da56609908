package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Marks that the next apply of a whole manifest wipes out, one for each way to apply. The held values are not in the
 * live set, so an apply of the live ones would otherwise change nothing: kubectl and Helm 3 would not even send it, and
 * it would leave no trace if it came while the webhook is down.
 *
 * <p>The marks are a trailing space in kubectl's last-applied annotation, the suffix {@code .held} on the label
 * {@code helm.sh/chart} (or with no such label, a space in {@code meta.helm.sh/release-namespace}), and a field that
 * does not exist in a server-side applier's {@code managedFields}. They go with the pending change.
 */
final class ApplyMarks {
    static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    static final String HELM = "meta.helm.sh/release-namespace";

    /** Helm leaves a set that it uninstalls unless its own annotations are exact. So where the chart has one of these labels, that is marked instead. */
    private static final List<String> CHART = List.of("helm.sh/chart", "chart");

    private static final String SUFFIX = ".held";

    /** Ends the value of each of those two annotations. */
    private static final String PADDING = " ";

    /** In a server-side applier's {@code managedFields}. No such field exists, so the apply that drops it removes nothing. */
    private static final String FIELD = "f:" + Keys.GROUP + "/reviewed";

    private static final String SPEC = "/fieldsV1/f:spec";

    private ApplyMarks() {}

    /** Returns the marks that the set now has: labels and annotations by their key, and appliers by their name. */
    static List<String> put(ObjectNode set) {
        clear(set);
        Stored object = new Stored.Any(set);
        List<String> marks = new ArrayList<>();
        appliers(object).filter(entry -> entry.at(SPEC).has("f:selector")).forEach(entry -> {
            entry.withObject(SPEC).putObject(FIELD);
            marks.add(entry.path("manager").asText());
        });
        boolean helmMerges =
                !object.annotation(HELM).isEmpty() && marks.stream().noneMatch(HelmUpdate::isHelm);
        Optional<String> chart = CHART.stream()
                .filter(key ->
                        helmMerges && !object.label(key).isEmpty() && (object.label(key) + SUFFIX).length() <= 63)
                .findFirst();
        chart.ifPresent(key -> {
            set.withObject("/metadata/labels").put(key, object.label(key) + SUFFIX);
            marks.add(key);
        });
        for (String key : helmMerges && chart.isEmpty() ? List.of(LAST_APPLIED, HELM) : List.of(LAST_APPLIED)) {
            if (object.annotation(key).isEmpty()) continue;
            set.withObject("/metadata/annotations").put(key, object.annotation(key) + PADDING);
            marks.add(key);
        }
        return marks;
    }

    static void clear(ObjectNode set) {
        Stored object = new Stored.Any(set);
        for (String key : List.of(LAST_APPLIED, HELM)) {
            if (isOn(object, key))
                set.withObject("/metadata/annotations")
                        .put(key, object.annotation(key).replaceFirst(" +$", ""));
        }
        for (String key : CHART) {
            if (isOn(object, key))
                set.withObject("/metadata/labels")
                        .put(
                                key,
                                object.label(key).substring(0, object.label(key).length() - SUFFIX.length()));
        }
        appliers(object)
                .filter(entry -> entry.at(SPEC).has(FIELD))
                .forEach(entry -> entry.withObject(SPEC).remove(FIELD));
    }

    /** Gives another version of the set the marks that this one has in its labels and annotations. */
    static void copy(Stored from, ObjectNode to) {
        clear(to);
        CHART.stream()
                .filter(key -> isOn(from, key))
                .forEach(key -> to.withObject("/metadata/labels").put(key, from.label(key)));
        Stream.of(LAST_APPLIED, HELM)
                .filter(key -> isOn(from, key))
                .forEach(key -> to.withObject("/metadata/annotations").put(key, from.annotation(key)));
    }

    /** Whether this request is a client-side upgrade or rollback, whatever its field manager. */
    static boolean wipesHelms(Stored live, Stored sent) {
        return Stream.concat(CHART.stream(), Stream.of(HELM)).anyMatch(mark -> isOn(live, mark) && isWiped(sent, mark));
    }

    static boolean isOn(Stored set, String mark) {
        return (CHART.contains(mark) && set.label(mark).endsWith(SUFFIX))
                || set.annotation(mark).endsWith(PADDING)
                || appliers(set)
                        .anyMatch(entry ->
                                isAppliedBy(entry, mark) && entry.at(SPEC).has(FIELD));
    }

    /** Whether its writer has applied since. An annotation or an applier that has gone altogether shows nothing. */
    static boolean isWiped(Stored set, String mark) {
        return !isOn(set, mark)
                && (!(set.annotation(mark) + set.label(mark)).isEmpty()
                        || appliers(set).anyMatch(entry -> isAppliedBy(entry, mark)));
    }

    static boolean isAppliedBy(JsonNode entry, String manager) {
        return entry.path("manager").asText().equals(manager) && isApply(entry);
    }

    private static boolean isApply(JsonNode entry) {
        return entry.path("operation").asText().equals("Apply") && !entry.has("subresource");
    }

    private static Stream<ObjectNode> appliers(Stored set) {
        return set.metadata()
                .path("managedFields")
                .valueStream()
                .filter(ApplyMarks::isApply)
                .map(ObjectNode.class::cast);
    }
}
