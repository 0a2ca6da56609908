package io.steadyset.webhook;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.labelled.pending.PendingChange;
import io.steadyset.model.Json;
import io.steadyset.model.Selector;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.set.Planning;
import io.steadyset.set.Preview;
import io.steadyset.tables.Given;
import io.steadyset.tables.Transcript;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reviews a row's request: the object with the merge patch {@code sent}, or with none its deletion. */
public final class ReviewRows {
    private ReviewRows() {}

    public static String run(String section, Transcript transcript) {
        Given given = transcript.given;
        boolean ofResource = section.equals("RESOURCE_REVIEW");
        ObjectNode live = ofResource ? given.stored().json() : given.set().json();
        ObjectNode sent =
                transcript.row.has("sent") ? Json.copy(Json.patched(live, transcript.row.path("sent"))) : Json.object();
        boolean creates = ofResource && given.stored() instanceof StatefulSetChange;
        if (creates) given.objects.remove("resource");
        ObjectNode request = Json.object()
                .put("operation", sent.isEmpty() ? "DELETE" : creates ? "CREATE" : "UPDATE")
                .put("namespace", "ns");
        request.<ObjectNode>set("object", sent).set("oldObject", creates ? Json.object() : live);
        request.putObject("kind").put("kind", creates ? "StatefulSetChange" : ofResource ? "SteadySet" : "StatefulSet");
        request.putObject("options").put("fieldManager", "kubectl-patch");

        Preview preview = new Preview(given, Planning.Purpose.REVIEW, Given.NOW);
        Caller caller = new Caller(given, review -> true, request, true, new HashMap<>());
        Verdict verdict =
                switch (section) {
                    case "GUARD" -> new Guard(preview).of(request);
                    case "REVIEW" ->
                        new StatefulSetReview(
                                        preview,
                                        new Checks(preview, failure -> {
                                            throw failure;
                                        }),
                                        Selector.parse(""),
                                        caller)
                                .of(request);
                    default -> new ResourceReview(preview, caller).of(request);
                };
        if (verdict.refusal() != null)
            return "refuse " + start(verdict.refusal().replaceFirst(":.*", ""));
        List<String> lines = new ArrayList<>(verdict.warnings().stream()
                .map(warning -> "warn " + start(warning))
                .toList());
        if (section.equals("REVIEW")) {
            for (JsonNode edit : verdict.patch()) {
                JsonPointer path = JsonPointer.compile(edit.path("path").asText());
                sent.withObject(path.head()).set(path.last().getMatchingProperty(), edit.path("value"));
            }
            given.objects.set("set", sent);
            PendingChange.on(given.set())
                    .ifPresent(pending -> lines.add("pending "
                            + String.join(" ", pending.outstanding(given.set().setSpec()))));
        }
        return lines.isEmpty() ? "pass" : String.join(", ", lines);
    }

    private static String start(String sentence) {
        return Stream.of(sentence.split(" ")).limit(3).collect(Collectors.joining(" "));
    }
}
