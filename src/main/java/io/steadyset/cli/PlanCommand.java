package io.steadyset.cli;

import io.steadyset.cli.ManifestFile.Document;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Shows what applying a file would change, and which pods would restart. Writes nothing.",
        footer = "%nExits with 0 if no pod restarts, 1 if any does, and 2 on an error or a refused change.")
final class PlanCommand extends PluginCommand {
    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "A YAML or JSON file, or - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            description = "json or yaml: each plan in the shape of status.plan.")
    Screen.@Nullable Format output;

    @Override
    public Integer call() {
        List<Document> all =
                files.stream().flatMap(file -> ManifestFile.read(file).stream()).toList();
        Set<String> alongside = all.stream()
                .map(document -> document.kind() + " " + document.name())
                .collect(Collectors.toSet());
        List<Document> documents = all.stream()
                .filter(document -> document.isStatefulSet()
                        || Stream.of(Kind.STEADY_SET, Kind.CHANGE, Kind.MIGRATION)
                                .anyMatch(document::isOurs))
                // A migration follows the edit of its set, wherever that stands.
                .sorted(Comparator.comparing(document -> document.isOurs(Kind.MIGRATION)))
                .toList();
        if (documents.isEmpty())
            throw new Failure(String.join(", ", files)
                    + ": no apps/v1 StatefulSet, SteadySet, StatefulSetChange or VolumeMigration in it");
        Connection connection = connect();
        List<String> refused = new ArrayList<>();
        int restarts = 0;
        for (Document document : documents) {
            Forecast forecast = forecast(connection, document, alongside, documents);
            forecast.problems().forEach(problem -> refused.add(document.place() + ": " + problem.message()));
            restarts += forecast.plan().restarts();
            if (forecast.plan().changes().isEmpty() && !forecast.problems().isEmpty()) continue;
            if (output != null) screen().data(Json.tree(forecast.plan()), output);
            else show(document, forecast);
        }
        if (!refused.isEmpty()) throw new Failure(String.join(" ", refused));
        return restarts > 0 ? 1 : 0;
    }

    private Forecast forecast(Connection connection, Document document, Set<String> alongside, List<Document> all) {
        if (document.name().isEmpty() || !document.spec().isObject())
            throw new Failure(document.place() + ": the " + document.kind() + " needs metadata.name and spec");
        String namespace = document.namespace().isEmpty()
                        || document.metadata().path("namespace").isNull()
                ? connection.namespace()
                : document.namespace();
        if (root().namespace != null && !namespace.equals(root().namespace))
            throw new Failure(document.place() + ": its namespace is " + namespace + ", not " + root().namespace);
        document.json().withObject("/metadata").put("namespace", namespace);
        try {
            Connection there = new Connection(connection.api(), namespace);
            return document.isOurs(Kind.MIGRATION)
                    ? Forecast.ofMigration(there, document, all)
                    : Forecast.of(there, document, alongside);
        } catch (Refusal refusal) {
            throw new Failure(document.place() + ": " + refusal.problem().message());
        }
    }

    private void show(Document document, Forecast forecast) {
        screen().line(document.kind() + " " + document.namespace() + "/" + document.name());
        screen().plan(forecast.plan());
        forecast.notes().forEach(screen()::line);
    }
}
