package io.steadyset.pending;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Marks that the next apply of a whole manifest wipes out, one for each way to apply. The held values are not in the
 * live set, so an apply of the live ones would otherwise change nothing: kubectl and Helm 3 would not even send it, and
 * it would leave no trace if it came while the webhook is down.
 */
final class ApplyMarks {
    static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    static final String HELM = "meta.helm.sh/release-namespace";

    /** Ends the value of each of those two annotations. */
    private static final String PADDING = " ";

    /** In a server-side applier's {@code managedFields}. No such field exists, so the apply that drops it removes nothing. */
    private static final String FIELD = "f:" + Keys.GROUP + "/reviewed";

    private static final String SPEC = "/fieldsV1/f:spec";

    private ApplyMarks() {}

    /** Returns the marks that the set now has: annotations by their key, and appliers by their name. */
    static List<String> put(ObjectNode set) {
        clear(set);
        Stored object = new Stored.Any(set);
        List<String> marks = new ArrayList<>();
        appliers(object).filter(entry -> entry.at(SPEC).has("f:selector")).forEach(entry -> {
            entry.withObject(SPEC).putObject(FIELD);
            marks.add(entry.path("manager").asText());
        });
        boolean helmApplies = marks.stream().anyMatch(HelmUpdate::isHelm);
        for (String key : helmApplies ? List.of(LAST_APPLIED) : List.of(LAST_APPLIED, HELM)) {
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
        appliers(object)
                .filter(entry -> entry.at(SPEC).has(FIELD))
                .forEach(entry -> entry.withObject(SPEC).remove(FIELD));
    }

    static boolean isOn(Stored set, String mark) {
        return set.annotation(mark).endsWith(PADDING)
                || appliers(set)
                        .anyMatch(entry ->
                                isAppliedBy(entry, mark) && entry.at(SPEC).has(FIELD));
    }

    /** Whether its writer has applied since. An annotation or an applier that has gone altogether shows nothing. */
    static boolean isWiped(Stored set, String mark) {
        return !isOn(set, mark)
                && (!set.annotation(mark).isEmpty() || appliers(set).anyMatch(entry -> isAppliedBy(entry, mark)));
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
