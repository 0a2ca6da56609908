package io.steadyset.cli.output;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Change;
import io.steadyset.api.PlanStatus;
import io.steadyset.model.Names;
import io.steadyset.set.dryrun.Deselected;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** Standard output. Text from a cluster or a file is made printable; colour is for a terminal only. */
public record Screen(PrintWriter out) {
    public enum Format {
        json,
        yaml
    }

    public void line(String text) {
        out.println(Names.printable(text));
        out.flush();
    }

    /** What has been made printable already. */
    public void text(String text) {
        out.print(text);
        out.flush();
    }

    /** @param good green if true, else yellow */
    public void verdict(String text, boolean good) {
        String printable = Names.printable(text);
        out.println(
                Ansi.AUTO.enabled()
                        ? (good ? Ansi.Style.fg_green : Ansi.Style.fg_yellow).on() + printable + Ansi.Style.reset.on()
                        : printable);
        out.flush();
    }

    /** For a terminal: replaces the last lines, and returns how many there are now. They are not wrapped meanwhile. */
    public int redraw(int drawn, List<String> lines) {
        out.print((drawn == 0 ? "" : "\033[" + drawn + "F") + "\033[J\033[?7l");
        lines.forEach(text -> out.println(Names.printable(text)));
        out.print("\033[?7h");
        out.flush();
        return lines.size();
    }

    /** The first row is the heading. */
    public static List<String> table(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> row.get(column)
                                + " ".repeat(widths[column] - row.get(column).length() + 2))
                        .collect(Collectors.joining())
                        .stripTrailing())
                .toList();
    }

    public void data(JsonNode object, Format format) {
        out.print(format == Format.json ? object.toPrettyString() + "\n" : "---\n" + Yaml11.write(object));
        out.flush();
    }

    public void plan(PlanStatus plan) {
        if (plan.changes().isEmpty()) {
            verdict("No changes.", true);
            return;
        }
        List<List<String>> rows = new ArrayList<>(List.of(List.of("FIELD", "METHOD", "RESTARTS", "NOTE")));
        plan.changes().forEach(change -> rows.add(row(change)));
        table(rows).forEach(this::line);
        Deselected.warning(requireNonNullElse(plan.deselected(), List.of()))
                .forEach(warning -> verdict(warning, false));
        verdict(
                plan.restarts() == 0
                        ? "No pod restarts."
                        : plan.restarts() + (plan.restarts() == 1 ? " pod restarts." : " pods restart."),
                plan.restarts() == 0);
    }

    public static List<String> row(Change change) {
        return List.of(
                change.field(),
                change.method().name(),
                change.restarts() == 0
                        ? "none"
                        : change.pods().isEmpty() ? "" + change.restarts() : Names.few(change.pods()),
                Stream.of(
                                values(change),
                                change.detail(),
                                change.approval() == null ? null : "needs approval: " + change.approval())
                        .flatMap(Stream::ofNullable)
                        .collect(Collectors.joining("; ")));
    }

    private static @Nullable String values(Change change) {
        if (change.from() == null) return change.to() == null ? null : "added: " + change.to();
        return change.to() == null ? "removed: " + change.from() : change.from() + " to " + change.to();
    }
}
