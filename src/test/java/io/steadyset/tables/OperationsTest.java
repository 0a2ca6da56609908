package io.steadyset.tables;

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
import io.steadyset.change.ChangeOperation;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Refusal;
import io.steadyset.owned.OwnedOperation;
import io.steadyset.set.engine.SetOperation;
import io.steadyset.step.StatusNotStored;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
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

    private record Row(String work, String name, JsonNode json, List<JsonNode> patches) {
        Transcript start() {
            return new Transcript(json, patches);
        }

        String goal() {
            return Sections.goal(work, json);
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
            transcript.lines.add(Sections.run(row.work, transcript));
        } catch (ApiError | StatusNotStored e) {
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

    @Test
    void everyOperationHasARowForEachGoalAndEachRefusalOfItsWrites() {
        List<Row> rows = rows();
        Stream<String> sets = Stream.of(SetOperation.values(), OwnedOperation.values(), ChangeOperation.values())
                .flatMap(Stream::of)
                .map(Enum::name);
        Stream<String> others = Stream.of(
                "RESTORED_PODS",
                "INTERRUPT_MOVE",
                "CHECK",
                "COPY",
                "STOP_POD",
                "SYNC",
                "SWAP",
                "START_POD",
                "RETURN_POD",
                "EXPIRE_PREVIOUS",
                "AUTOSCALE");
        assertThat(Stream.concat(sets, others)).allSatisfy(work -> {
            List<Row> own = rows.stream().filter(row -> row.work.equals(work)).toList();
            assertThat(own).as("the rows of %s", work).isNotEmpty();
            assertThat(own.stream().map(Row::goal)).as("the goals of %s", work).containsAll(Sections.goalsOf(work));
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
