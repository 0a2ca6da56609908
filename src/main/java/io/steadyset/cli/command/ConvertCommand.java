package io.steadyset.cli.command;

import io.steadyset.cli.manifest.Conversion;
import io.steadyset.cli.manifest.ManifestFile;
import io.steadyset.cli.output.Screen;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "convert",
        description = "Turns StatefulSets into SteadySets and passes other documents through. Needs no cluster.")
final class ConvertCommand extends PluginCommand {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            defaultValue = "-",
            description = "A YAML or JSON file. The default is standard input, as for a Helm post-renderer.")
    List<String> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            defaultValue = "yaml",
            description = "yaml, the default, or json.")
    Screen.Format output = Screen.Format.yaml;

    @Override
    public Integer call() {
        // All is read first, so that an error leaves no half of a manifest in a pipe.
        List<ManifestFile.Document> documents =
                files.stream().flatMap(file -> ManifestFile.read(file).stream()).toList();
        documents.forEach(ManifestFile.Document::refuseMisspeltSet);
        if (documents.stream().noneMatch(ManifestFile.Document::isStatefulSet))
            warn("no StatefulSet is in " + String.join(", ", files) + ", so nothing is converted");
        for (ManifestFile.Document document : documents) {
            screen().data(document.isStatefulSet() ? Conversion.toSteadySet(document) : document.json(), output);
        }
        return 0;
    }
}
