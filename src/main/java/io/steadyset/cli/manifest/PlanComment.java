package io.steadyset.cli.manifest;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.cli.output.Screen;
import io.steadyset.model.Names;
import io.steadyset.set.dryrun.Deselected;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans as Markdown, for a comment on a pull request. */
public final class PlanComment {
    private PlanComment() {}

    public static String of(List<PlannedObject> objects) {
        List<PlannedObject> changed = objects.stream()
                .filter(object ->
                        !object.plan().changes().isEmpty() || !object.refusals().isEmpty())
                .toList();
        List<String> lines = new ArrayList<>(List.of(
                "## SteadySet plan",
                "",
                "Objects that change: %d of %d. Pod restarts: %d. Pods stopped for good: %d. Refused: %d."
                        .formatted(
                                changed.size(),
                                objects.size(),
                                objects.stream()
                                        .mapToInt(object -> object.plan().restarts())
                                        .sum(),
                                objects.stream()
                                        .mapToInt(object -> object.removals().size())
                                        .sum(),
                                objects.stream()
                                        .filter(object -> !object.refusals().isEmpty())
                                        .count())));
        for (PlannedObject object : changed) {
            lines.addAll(List.of("", "### " + code(object.title()), ""));
            if (!object.plan().changes().isEmpty()) {
                lines.addAll(List.of("| Field | Method | Restarts | Note |", "|---|---|---|---|"));
                object.plan()
                        .changes()
                        .forEach(change -> lines.add(Screen.row(change).stream()
                                .map(cell -> code(cell).replace("|", "\\|"))
                                .collect(Collectors.joining(" | ", "| ", " |"))));
                lines.add("");
            }
            object.refusals().forEach(refusal -> lines.add("- **Refused:** " + code(refusal)));
            Stream.concat(
                            Deselected.warning(requireNonNullElse(object.plan().deselected(), List.of())).stream(),
                            object.remarks().stream())
                    .forEach(remark -> lines.add("- " + code(remark)));
        }
        return String.join("\n", lines).stripTrailing() + "\n";
    }

    /** In a code span, no text of a manifest becomes a link, a mention or markup. */
    private static String code(String text) {
        return text.isBlank() ? "" : "`" + Names.printable(text).replace('`', '\'') + "`";
    }
}
