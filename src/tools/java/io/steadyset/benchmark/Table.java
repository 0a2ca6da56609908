package io.steadyset.benchmark;

import java.util.List;
import java.util.Locale;

/** Prints the results as Markdown. It judges nothing. */
public final class Table {
    private Table() {}

    public static void head() {
        row("Measure", "SteadySet", "Beside", "Result", "Target, at most");
        System.out.println("|---|---|---|---|---|");
    }

    static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    /** @param target 0 for none */
    static void ratio(String measure, long ours, long theirs, String unit, double target) {
        row(
                measure,
                amount(ours, unit),
                amount(theirs, unit),
                String.format(Locale.ROOT, "%.2f times", (double) ours / theirs),
                target == 0 ? "" : target + " times");
    }

    static String amount(long value, String unit) {
        return String.format(Locale.ROOT, "%,d %s", value, unit);
    }

    static long median(List<Long> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    static long millis(Runnable action) {
        long start = System.nanoTime();
        action.run();
        return (System.nanoTime() - start) / 1_000_000;
    }
}
