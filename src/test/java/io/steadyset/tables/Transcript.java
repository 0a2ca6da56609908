package io.steadyset.tables;

import static io.steadyset.testing.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.EventReason;
import io.steadyset.api.Status;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Call;
import io.steadyset.step.Cluster;
import io.steadyset.step.Progress;
import io.steadyset.step.Reconciliation;
import io.steadyset.step.Reply;
import io.steadyset.step.Report;
import io.steadyset.step.StatusNotStored;
import io.steadyset.step.Step;
import io.steadyset.step.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes down the actions of a row's steps, applies them to its objects, and fails those that the row refuses. */
public final class Transcript implements Step {
    private static final JsonNode ERRORS = yaml("""
            policy: {code: 403, message: "admission webhook denied the request"}
            role: {code: 403, message: "forbidden: User cannot"}
            conflict: {code: 409, message: "the object has been modified"}
            outage: {code: 500, message: "internal error"}
            quota: {code: 403, message: "exceeded quota"}
            exists: {code: 409, reason: AlreadyExists, message: "already exists"}
            held: {code: 422, message: "denied request: SteadySet stops this pod itself, once the application is ready for that"}
            budget: {code: 429, message: "it would violate the pod's disruption budget"}
            no-such-path: {code: 404, message: "could not find the requested resource"}
            fixed-class: {code: 403, message: "the storageclass must support resize"}
            namespace: {code: 403, message: "being terminated", details: {causes: [{reason: NamespaceTerminating}]}}
            """);

    final List<String> lines = new ArrayList<>();
    public final Given given;
    public final JsonNode row;
    private Status status;
    private Report report;
    private final Map<String, Integer> attempts = new HashMap<>();
    private JsonNode stored;

    Transcript(JsonNode row, List<JsonNode> patches) {
        this.row = row;
        this.given = new Given(
                Kind.OURS.stream()
                        .filter(kind -> kind.title().equals(row.path("kind").asText("SteadySet")))
                        .findFirst()
                        .orElseThrow(),
                patches,
                this::dryRun);
        this.status = given.status();
        this.stored = Json.tree(status);
        this.report = new Report(status);
    }

    /** Runs a whole reconcile, which brings its own status. */
    Progress run(Reconciliation reconciliation) {
        Stored read = given.stored();
        report = reconciliation.report();
        status = report.status;
        report.progress = reconciliation.run(this);
        report.writeTo(read, now());
        return report.progress;
    }

    @Override
    public Cluster cluster() {
        return given;
    }

    @Override
    public boolean failing() {
        return row.path("failing").asBoolean();
    }

    public Status status() {
        return status;
    }

    @Override
    public Instant now() {
        return Given.NOW.plusSeconds(lines.size() * row.path("secondsPerLine").asLong());
    }

    @Override
    public void report(Problem problem) {
        report.problems.add(problem);
        lines.add("problem " + problem.reason());
    }

    @Override
    public void announce(EventReason reason, String message) {
        lines.add((reason.isWarning() ? "warning " : "event ") + reason);
    }

    @Override
    public void announceNow(EventReason reason, String message) {
        announce(reason, message);
    }

    @Override
    public void count(Tally tally) {
        if (tally instanceof Tally.Ended ended) lines.add("count " + ended.operation() + " " + ended.result());
        if (tally instanceof Tally.Grown grown) lines.add("count " + grown.cause());
        if (tally instanceof Tally.Moved) lines.add("count move");
        if (tally instanceof Tally.Restarts restarts)
            lines.add("count " + restarts.restarted().size() + " restarted");
    }

    @Override
    public void tryAgainLater() {
        lines.add("try again later");
    }

    @Override
    public void store(Progress progress) {
        JsonNode current = Json.tree(status);
        storeAs("store"
                + Json.keys(Json.mergePatch(stored, current)).stream()
                        .map(field -> current.path(field).isTextual()
                                ? current.path(field).asText()
                                : current.path(field).path("phase").asText())
                        .map(phase -> phase.isEmpty() ? "" : " " + phase)
                        .collect(Collectors.joining()));
    }

    @Override
    public void storeIntent() {
        storeAs("store intent");
    }

    private void storeAs(String line) {
        request(line).ifPresent(error -> {
            throw new StatusNotStored(error);
        });
        stored = Json.tree(status);
    }

    @Override
    public ObjectNode write(Write target) {
        String name = given.nameOf(target);
        ObjectNode before = Json.copy(given.objects.path(name));
        ObjectNode after = row.path("undone").asBoolean() ? before : after(target, before);
        request(describe(target, before, after(target, before))).ifPresent(Transcript::fail);
        Stored object = new Stored.Any(after);
        if (object.terminating() && object.finalizers().isEmpty()) given.objects.remove(name);
        else given.objects.set(name, after);
        return after;
    }

    private Optional<ApiError> dryRun(Write target) {
        ObjectNode before = Json.copy(given.objects.path(given.nameOf(target)));
        // The server's defaults are asked for under another name.
        if (target.kind() == Kind.STATEFUL_SET && target.object().name().endsWith("-dry-run")) before = Json.object();
        ObjectNode present = before;
        return request("dry-run " + describe(target, before, after(target, before)))
                .or(() -> Optional.of(error("exists"))
                        .filter(any -> target instanceof Write.Created && !present.isEmpty()));
    }

    private static ObjectNode after(Write target, ObjectNode before) {
        ObjectNode after = before.deepCopy();
        if (target instanceof Write.Created || target instanceof Write.Replaced)
            after = target.object().json().deepCopy();
        if (target instanceof Write.StatusPatched patched)
            after.set("status", Json.patched(before.path("status"), patched.status()));
        if (target instanceof Write.Patched patched) after = (ObjectNode) Json.patched(before, patched.patch());
        if (target instanceof Write.Absent || target instanceof Write.Evicted)
            after.withObject("/metadata").put("deletionTimestamp", Given.NOW.toString());
        if (target instanceof Write.Absent absent && absent.propagation().equals("Orphan"))
            after.withArray("/metadata/finalizers").add("orphan");
        if (!after.path("spec").equals(before.path("spec")))
            after.withObject("/metadata")
                    .put("generation", before.at("/metadata/generation").asInt() + 1);
        return after;
    }

    /** The verb, the object, and for a change the fields of its metadata and spec that differ afterwards. */
    private String describe(Write target, ObjectNode before, ObjectNode after) {
        String name = given.nameOf(target);
        if (target instanceof Write.Created) return "create " + name;
        if (target instanceof Write.StatusPatched) return "change " + name + " status";
        if (target instanceof Write.Resized) return "resize " + name;
        if (target instanceof Write.Evicted) return "evict " + name;
        if (target instanceof Write.Absent absent)
            return (absent.propagation().equals("Orphan") ? "orphan " : "delete ") + name;
        return Stream.of("metadata", "spec")
                .flatMap(part -> Json.keys(Json.mergePatch(before.path(part), after.path(part))).stream())
                .filter(field -> !field.equals("generation"))
                .map(field -> " " + field)
                .collect(Collectors.joining("", "change " + name, ""));
    }

    /** A key of {@code refuse} is the start of a line; with {@code #2} it means only the second such line. */
    private Optional<ApiError> request(String line) {
        Optional<String> error = Optional.empty();
        for (Map.Entry<String, JsonNode> refusal : row.path("refuse").properties()) {
            List<String> key = List.of(refusal.getKey().split("#", -1));
            if (line.startsWith(key.get(0))
                    && (key.size() == 1
                            || attempts.merge(refusal.getKey(), 1, Integer::sum) == Integer.parseInt(key.get(1))))
                error = Optional.of(refusal.getValue().asText());
        }
        lines.add(line + (error.isPresent() ? "!" : ""));
        return error.map(Transcript::error);
    }

    private static ApiError error(String name) {
        return new ApiError(ERRORS.required(name).path("code").asInt(), ERRORS.path(name));
    }

    private static void fail(ApiError error) {
        throw error;
    }

    @Override
    public Optional<List<Reply>> call(List<Call> calls, Duration pause) {
        calls.forEach(call ->
                lines.add("call " + call.pod().name() + " " + call.hook().path()));
        return Optional.of(
                        calls.stream().flatMap(call -> replyTo(call).stream()).toList())
                .filter(replies -> replies.size() == calls.size());
    }

    /** {@code reply} is one answer for all calls, or has one for each pod and path. A text stands for no answer. */
    @Override
    public Optional<Reply> replyTo(Call call) {
        JsonNode reply = row.path("reply").isObject()
                ? row.path("reply").get(call.pod().name() + call.hook().path())
                : row.get("reply");
        return Optional.ofNullable(reply)
                .map(given -> given.isTextual()
                        ? Reply.none(given.asText())
                        : new Reply(given.asBoolean(), "as the row says"));
    }

    @Override
    public boolean turn(boolean begun) {
        return begun || row.path("turn").asBoolean(true);
    }

    void joinLastLines() {
        String last = lines.remove(lines.size() - 1);
        lines.set(lines.size() - 1, lines.get(lines.size() - 1) + " " + last);
    }
}
