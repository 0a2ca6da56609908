package io.steadyset.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Options;
import io.steadyset.model.Deletable;
import io.steadyset.model.SetSpec;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Edits that take no work, so that no plan of the operator's has them, but that change what it does later. */
public final class OptionChanges {
    /** The planner lists what these lead to. */
    private static final Set<String> PLANNED = Set.of("services", "dataVolume");

    private OptionChanges() {}

    /** @param goes whether a field that the new spec leaves out is removed, by its path */
    public static List<Change> between(JsonNode from, JsonNode to, Predicate<List<String>> goes) {
        Stream<Change> retention = Stream.of(Deletable.WHEN_DELETED, Deletable.WHEN_SCALED)
                .filter(when -> to.path(SetSpec.RETENTION).has(when) || goes.test(List.of(SetSpec.RETENTION, when)))
                .flatMap(when -> changes(SetSpec.RETENTION + "." + when, policy(from, when), policy(to, when)));
        Stream<Change> options = Options.FIELDS.stream()
                .filter(field -> !PLANNED.contains(field) && (to.has(field) || goes.test(List.of(field))))
                .sorted()
                .flatMap(field -> changes(field, from.path(field), to.path(field)));
        return Stream.concat(retention, options).toList();
    }

    private static JsonNode policy(JsonNode spec, String when) {
        return TextNode.valueOf(new Options(spec).deletesClaims(when) ? "Delete" : "Retain");
    }

    private static Stream<Change> changes(String field, JsonNode from, JsonNode to) {
        return Difference.between(field, from, to).stream().map(found -> found.as(Change.Method.Update, Cause.Other));
    }
}
