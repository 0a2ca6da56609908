package io.steadyset.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Change;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.set.plan.Plan;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The webhook's answer to one request.
 *
 * @param patch a JSON patch; empty to leave the object as it is
 */
record Verdict(@Nullable String refusal, List<String> warnings, List<JsonNode> patch) {
    static final Verdict PASS = new Verdict(null, List.of(), List.of());

    private static final String MORE = " See kubectl steadyset plan.";

    static Verdict refuse(String sentence) {
        return new Verdict(sentence, List.of(), List.of());
    }

    static Verdict warn(List<String> warnings) {
        return new Verdict(null, warnings, List.of());
    }

    /** Lets a request through, with another spec, other marks and other field managers. */
    static Verdict storing(Stored sent, ObjectNode stored, List<String> warnings) {
        return new Verdict(
                null,
                warnings,
                differences(
                                sent,
                                stored,
                                "/spec",
                                "/metadata/labels",
                                "/metadata/annotations",
                                "/metadata/managedFields")
                        .toList());
    }

    /** A size that goes down is most often one that was raised in the cluster and not in Git. */
    static List<String> ofSmallerClaims(SetSpec before, SetSpec after) {
        return before.claimTemplates().stream()
                .flatMap(larger -> after
                        .claimTemplate(larger.name())
                        .filter(smaller -> smaller.hasSize()
                                && larger.hasSize()
                                && smaller.request().below(larger.request()))
                        .map(smaller ->
                                larger.field() + " goes down from " + larger.request() + " to " + smaller.request()
                                        + ". No claim shrinks, but new replicas get " + smaller.request() + ".")
                        .stream())
                .toList();
    }

    /** This verdict, for a request that was first given other labels and annotations. */
    Verdict after(Stored sent, Stored marked) {
        return refusal != null
                ? this
                : new Verdict(
                        null,
                        warnings,
                        Stream.concat(
                                        differences(sent, marked.json(), "/metadata/labels", "/metadata/annotations"),
                                        patch.stream())
                                .toList());
    }

    private static Stream<JsonNode> differences(Stored sent, ObjectNode stored, String... paths) {
        return Stream.of(paths)
                .filter(path -> !stored.at(path).equals(sent.json().at(path)))
                .map(path -> Json.object().put("op", "add").put("path", path).set("value", stored.at(path)));
    }

    Verdict and(List<String> more) {
        return new Verdict(
                refusal, Stream.concat(warnings.stream(), more.stream()).toList(), patch);
    }

    /** Refuses what is bound to fail and is new, and warns of the rest, of restarts, and of claims that keep what they have. */
    static Verdict on(Plan plan, Predicate<Reason> fails, Supplier<Plan> before, Caller caller) {
        Verdict whole = on(plan, fails, before, true);
        return whole.equals(PASS) || caller.mayList(Kind.STATEFUL_SET, Kind.POD, Kind.CLAIM)
                ? whole
                : on(plan, fails, before, false);
    }

    /** @param detailed whether it may say anything of the pods and claims */
    private static Verdict on(Plan plan, Predicate<Reason> fails, Supplier<Plan> before, boolean detailed) {
        Function<Problem, String> told = problem -> detailed || problem.reason() == Reason.InvalidSpec
                ? problem.message()
                : problem.field() + ": " + problem.reason() + "." + MORE;
        List<Problem> fatal = plan.problems().stream()
                .filter(problem -> fails.test(problem.reason()))
                .toList();
        Set<String> known = fatal.isEmpty()
                ? Set.of()
                : before.get().problems().stream().map(Verdict::place).collect(Collectors.toSet());
        Optional<Problem> fresh = fatal.stream()
                .filter(problem -> !known.contains(place(problem)))
                .findFirst();
        if (fresh.isPresent()) return refuse(told.apply(fresh.get()));

        List<String> warnings =
                new ArrayList<>(plan.problems().stream().map(told).toList());
        List<Change> restarting =
                plan.changes().stream().filter(change -> change.restarts() > 0).toList();
        if (!restarting.isEmpty()) {
            warnings.add(
                    !detailed
                            ? "This restarts pods." + MORE
                            : "This restarts "
                                    + Names.few(restarting.stream()
                                            .flatMap(change -> change.pods().stream())
                                            .distinct()
                                            .toList())
                                    + " for "
                                    + Names.few(restarting.stream()
                                            .map(Change::field)
                                            .toList()) + ".");
        }
        plan.outdatedClaims()
                .map(text -> detailed ? text : "Present claims keep their class, access mode or size." + MORE)
                .ifPresent(warnings::add);
        plan.changes().stream()
                .flatMap(change -> Stream.ofNullable(change.approval()))
                .findFirst()
                .ifPresent(why -> warnings.add("Part of this waits for approval" + (detailed ? ": " + why : "")
                        + ". See kubectl steadyset status."));
        return new Verdict(null, warnings, List.of());
    }

    private static String place(Problem problem) {
        return problem.reason() + problem.field();
    }

    ObjectNode review(JsonNode request) {
        ObjectNode review =
                Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        ObjectNode response = review.putObject("response")
                .put("uid", request.path("uid").asText())
                .put("allowed", refusal == null);
        if (refusal != null) response.putObject("status").put("code", 400).put("message", Names.printable(refusal));
        warnings.forEach(warning -> response.withArrayProperty("warnings").add(Names.printable(warning)));
        if (!patch.isEmpty())
            response.put("patchType", "JSONPatch").put("patch", Json.text(patch).getBytes(StandardCharsets.UTF_8));
        return review;
    }
}
