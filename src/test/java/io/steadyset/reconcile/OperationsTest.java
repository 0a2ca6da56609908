package io.steadyset.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.DrainStatus;
import io.steadyset.api.ExpansionStatus;
import io.steadyset.api.Move;
import io.steadyset.api.RecreationStatus;
import io.steadyset.api.RolloutStatus;
import io.steadyset.api.SelectorChangeStatus;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.operation.Goal;
import io.steadyset.operation.Lock;
import io.steadyset.operation.Next;
import io.steadyset.operation.Progress;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs the tables in {@code src/test/resources/operations}. docs/testing.md says how to read them. */
class OperationsTest {
    private static final String WHOLE_LIST = "ALL";

    private record Row(String work, String name, JsonNode json, List<JsonNode> patches) {
        Transcript start() {
            return new Transcript(json, patches);
        }

        String goal() {
            return json.path("goal")
                    .asText(
                            work.equals(WHOLE_LIST)
                                    ? "Follow"
                                    : Work.valueOf(work).goals().get(0).getSimpleName());
        }
    }

    private static List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (Path file : Programs.unchecked(() -> {
            try (Stream<Path> files = Files.list(Path.of("src/test/resources/operations"))) {
                return files.sorted().toList();
            }
        })) {
            ObjectNode table = Manifests.yaml(Programs.unchecked(() -> Files.readString(file)));
            JsonNode states = Json.copy(table.remove("states"));
            JsonNode kind = table.remove("kind");
            if (kind != null)
                table.forEach(section -> section.forEach(row -> ((ObjectNode) row).putIfAbsent("kind", kind)));
            table.forEachEntry((work, section) -> section.forEachEntry((name, row) -> rows.add(new Row(
                    work,
                    name,
                    row,
                    Stream.concat(
                                    Json.texts(row.path("from")).stream().map(states::required),
                                    Stream.of(row.path("given")))
                            .toList()))));
        }
        return rows;
    }

    @TestFactory
    Stream<DynamicTest> decidesAsItsTableSays() {
        return rows().stream().map(row -> dynamicTest(row.work + " " + row.name, () -> check(row)));
    }

    private static void check(Row row) {
        Transcript transcript = row.start();
        try {
            transcript.lines.add(row.work.equals(WHOLE_LIST) ? runList(row, transcript) : runOne(row, transcript));
        } catch (ApiError e) {
            transcript.lines.add("abort");
        } catch (Refusal refusal) {
            transcript.lines.add("abort " + refusal.problem().reason());
        }
        String title = row.work + " " + row.name;
        assertThat(String.join(", ", transcript.lines))
                .as(title)
                .isEqualTo(row.json.path("steps").asText());

        ObjectNode after = transcript.given.objects.deepCopy().set("status", Json.tree(transcript.status()));
        row.json
                .path("then")
                .forEachEntry((path, expected) -> assertThat(
                                after.at("/" + path).isMissingNode() ? "null" : Json.text(after.at("/" + path)))
                        .as("%s: %s", title, path)
                        .isEqualTo(Json.text(transcript.given.expanded(expected))));
    }

    private static String runOne(Row row, Transcript transcript) {
        Given given = transcript.given;
        Work work = Work.valueOf(row.work);
        Goal goal = goal(row, given);
        assertThat(work.serves(given.kind, goal))
                .as("%s serves %s", work, row.goal())
                .isTrue();
        View view = new View(
                goal,
                given.kind,
                given.stored(),
                given.resource(),
                transcript.status(),
                given.set(),
                given.snapshot(),
                given,
                recent(row),
                Given.NOW);
        String before = Json.text(List.of(given.objects, transcript.status()));

        Step step = work.operation().next(view);
        assertThat(Json.text(List.of(given.objects, transcript.status())))
                .as("what %s was shown", work)
                .isEqualTo(before);
        return describe(StepTaker.take(step, transcript::enter, transcript, given, transcript::now));
    }

    private static String runList(Row row, Transcript transcript) {
        Given given = transcript.given;
        Progress progress = new Runner(transcript, transcript, given, recent(row))
                .run(goal(row, given), given.set(), given.snapshot());
        return progress.settled() ? "settled" : (progress.hasActed() ? "acted " : "wait ") + progress.reason();
    }

    private static View.Recent recent(Row row) {
        return new View.Recent(
                row.json.path("failing").asBoolean(),
                row.json.path("markerRefused").asBoolean());
    }

    private static Goal goal(Row row, Given given) {
        return switch (row.goal()) {
            case "Follow" ->
                new Goal.Follow(
                        given.decide(),
                        Duration.ofMinutes(10),
                        row.json.has("notYet")
                                ? Progress.waiting(row.json.path("notYet").asText(), "")
                                : null);
            case "Migrate" -> new Goal.Migrate(() -> "copy:1");
            case "Autoscale" -> given.autoscale(row.json.path("used"));
            case "Reclaim" -> new Goal.Reclaim(new SetSpec(given.stored().spec()));
            case "Leave" -> new Goal.Leave(row.json.path("carriedOut").asBoolean());
            default ->
                (Goal) Programs.unchecked(() -> Class.forName(Goal.class.getName() + "$" + row.goal())
                        .getConstructor()
                        .newInstance());
        };
    }

    private static String describe(Next next) {
        if (next instanceof Next.Acted acted) return "acted " + acted.progress().reason();
        if (next instanceof Next.Watch watch) return "watch " + watch.progress().reason();
        if (next instanceof Next.Blocked blocked) return "blocked " + blocked.lock();
        if (next instanceof Next.Wait wait)
            return "wait " + wait.progress().reason() + (wait.lock() == Lock.EVERYTHING ? "" : " " + wait.lock());
        return "idle";
    }

    @Test
    void everyOperationHasARowForEachGoalAndEachRefusalOfItsWrites() {
        List<Row> rows = rows();
        assertThat(Work.values()).allSatisfy(work -> {
            List<Row> own =
                    rows.stream().filter(row -> row.work.equals(work.name())).toList();
            assertThat(own.stream().map(Row::goal))
                    .as("the goals of %s", work)
                    .containsAll(work.goals().stream().map(Class::getSimpleName).toList());
            Set<String> writes = own.stream()
                    .flatMap(row -> Stream.of(row.json.path("steps").asText().split(", ")))
                    .filter(line -> line.matches("(create|change|delete|orphan|evict|resize) .*"))
                    .map(line -> line.replaceFirst("^(\\w+ [a-z]+)[^!]*", "$1"))
                    .collect(Collectors.toSet());
            assertThat(writes.stream().filter(write -> !write.endsWith("!") && !writes.contains(write + "!")))
                    .as("the writes of %s that no row refuses", work)
                    .isEmpty();
        });
    }

    @Test
    void everyStoredPhaseHasARow() {
        List<JsonNode> statuses =
                rows().stream().map(row -> Json.tree(row.start().status())).toList();
        Map<String, Enum<?>[]> phases = Map.of(
                "recreation", RecreationStatus.Phase.values(),
                "rollout", RolloutStatus.Phase.values(),
                "drain", DrainStatus.Phase.values(),
                "bridge", SelectorChangeStatus.Phase.values(),
                "expansion", ExpansionStatus.Phase.values());
        assertThat(statuses.stream()
                        .map(status -> status.at("/migration/move/phase").asText()))
                .containsAll(Stream.of(Move.Phase.values()).map(Enum::name).toList());
        assertThat(phases)
                .allSatisfy((field, all) -> assertThat(statuses.stream()
                                .map(status -> status.path(field).path("phase").asText()))
                        .containsAll(Stream.of(all).map(Enum::name).toList()));
    }
}
