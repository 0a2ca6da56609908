package io.steadyset.webhook;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.set.dryrun.Deselected;
import io.steadyset.step.Cluster;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Who sent a review, and so what its answer may say.
 *
 * <ol>
 *   <li>On the {@link SecretPath} it is the API server. The answer names other objects if the request's user may list them.
 *   <li>Elsewhere, as under OLM, it may be anyone. An edit is answered only if it has the UID of the live object, and no other object is named.
 *   <li>A create shows no such knowledge. It is refused only if its spec is invalid, or if it would cost a set its pods.
 * </ol>
 * @param allows sends a SubjectAccessReview
 * @param answers what the API server has said of late about users' rights
 */
record Caller(
        Cluster cluster,
        Predicate<ObjectNode> allows,
        JsonNode request,
        boolean isApiServer,
        Map<List<Object>, Boolean> answers) {

    boolean mayList(Kind... kinds) {
        JsonNode user = request.path("userInfo");
        try {
            return isApiServer
                    && Stream.of(kinds).allMatch(kind -> {
                        List<Object> question = List.of(user, request.path("namespace"), kind);
                        boolean allowed = requireNonNullElseGet(answers.get(question), () -> ask(user, kind));
                        answers.put(question, allowed);
                        return allowed;
                    });
        } catch (ApiError unanswered) {
            return false;
        }
    }

    private boolean ask(JsonNode user, Kind kind) {
        ObjectNode spec = Json.copy(user)
                .retain("groups", "uid", "extra")
                .put("user", user.path("username").asText());
        spec.putObject("resourceAttributes")
                .put("namespace", request.path("namespace").asText())
                .put("verb", "list")
                .put("group", kind.group())
                .put("resource", kind.plural());
        return allows.test(Json.object().set("spec", spec));
    }

    /** Whether it gets an answer at all. */
    boolean isCredible() {
        if (isApiServer) return true;
        Stored old = new Stored.Any(Json.copy(request.path("oldObject")));
        Stored sent = new Stored.Any(Json.copy(request.path("object")));
        if (request.path("operation").asText().equals("CREATE"))
            return old.json().isEmpty();
        Kind kind = Stream.of(Kind.STEADY_SET, Kind.POLICY)
                .filter(ours -> ours.title().equals(request.at("/kind/kind").asText()))
                .findFirst()
                .orElse(Kind.STATEFUL_SET);
        if (old.name().isEmpty()
                || !(sent.json().isEmpty()
                        || (sent.name().equals(old.name()) && sent.namespace().equals(old.namespace())))) return false;
        try {
            return cluster.get(kind, old.namespace(), old.name())
                    .filter(live -> new Stored.Any(live).uid().equals(old.uid()))
                    .isPresent();
        } catch (ApiError unanswered) {
            return false;
        }
    }

    /** The warning for an edit that takes the pods out of these Services, budgets and policies. */
    List<String> warnOfDeselected(List<String> objects) {
        return objects.isEmpty() || mayList(Kind.SERVICE, Kind.BUDGET, Kind.NETWORK_POLICY)
                ? Deselected.warning(objects)
                : Deselected.warning(
                        List.of("a Service, PodDisruptionBudget or NetworkPolicy that kubectl steadyset plan names"));
    }
}
