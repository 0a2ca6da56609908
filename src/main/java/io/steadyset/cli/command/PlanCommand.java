package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.manifest.ManifestFile;
import io.steadyset.cli.manifest.ManifestFile.Document;
import io.steadyset.cli.manifest.PlanComment;
import io.steadyset.cli.manifest.PlannedObject;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Screen;
import io.steadyset.model.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Shows what applying a file would change, and which pods would restart. Writes nothing.",
        footer = "%nExits with 1 for what --fail-on names, with 2 on an error or a refused change, and else with 0.")
final class PlanCommand extends PluginCommand {
    enum Format {
        json,
        yaml,
        markdown
    }

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "A YAML or JSON file, or - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            description = "json or yaml, one for each object; or markdown, for a pull request.")
    @Nullable
    Format output;

    @Option(
            names = "--fail-on",
            split = ",",
            defaultValue = "restarts",
            paramLabel = "WHAT",
            description = "Any of restarts, removals and approval. The default is restarts.")
    List<PlannedObject.Gate> gates = new ArrayList<>();

    private final Map<String, Boolean> dryRuns = new HashMap<>();

    @Override
    public Integer call() {
        List<Document> all =
                files.stream().flatMap(file -> ManifestFile.read(file).stream()).toList();
        // As when the command before it in a pipe has failed.
        if (all.isEmpty()) throw new Failure(String.join(", ", files) + ": no Kubernetes object in it");
        all.forEach(Document::refuseMisspeltSet);
        Set<String> alongside = all.stream()
                .map(document -> document.kind() + " " + document.name())
                .collect(Collectors.toSet());
        List<Document> documents = all.stream()
                .filter(document ->
                        document.isStatefulSet() || Kind.OURS.stream().anyMatch(document::isOurs))
                // A migration follows the edit of its set, wherever that stands.
                .sorted(Comparator.comparing(document -> document.isOurs(Kind.MIGRATION)))
                .toList();
        Connection connection = documents.isEmpty() ? null : connect();
        List<PlannedObject> objects = documents.stream()
                .map(document -> plan(requireNonNull(connection), document, alongside, all))
                .toList();

        if (output == Format.markdown) screen().text(PlanComment.of(objects));
        else if (output != null)
            objects.forEach(object ->
                    screen().data(object.data(), output == Format.json ? Screen.Format.json : Screen.Format.yaml));
        else if (objects.isEmpty()) screen().verdict("No StatefulSet is in it, so there is nothing to plan.", true);
        else objects.forEach(this::show);

        List<String> refused = objects.stream()
                .flatMap(object ->
                        object.refusals().stream().map(why -> object.document().place() + ": " + why))
                .toList();
        if (!refused.isEmpty()) throw new Failure(String.join(" ", refused));
        return objects.stream().anyMatch(object -> gates.stream().anyMatch(object::trips)) ? 1 : 0;
    }

    private PlannedObject plan(Connection connection, Document document, Set<String> alongside, List<Document> all) {
        String namespace = document.namespace().isEmpty()
                        || document.metadata().path("namespace").isNull()
                ? connection.namespace()
                : document.namespace();
        if (document.name().isEmpty() || !document.spec().isObject())
            return PlannedObject.refused(document, "the " + document.kind() + " needs metadata.name and spec");
        if (root().namespace != null && !namespace.equals(root().namespace))
            return PlannedObject.refused(document, "its namespace is " + namespace + ", not " + root().namespace);
        document.json().withObject("/metadata").put("namespace", namespace);
        Connection there = new Connection(connection.api(), namespace);
        return PlannedObject.of(
                there,
                document,
                all,
                alongside,
                dryRuns.computeIfAbsent(namespace, any -> PlannedObject.mayDryRun(there)));
    }

    private void show(PlannedObject object) {
        if (object.plan().changes().isEmpty() && !object.refusals().isEmpty()) return;
        screen().line(object.title() + (Boolean.FALSE.equals(object.optedIn()) ? " (has not opted in)" : ""));
        screen().plan(object.plan());
        object.remarks().forEach(screen()::line);
    }
}
