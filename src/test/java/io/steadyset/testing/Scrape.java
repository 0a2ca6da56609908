package io.steadyset.testing;

import java.util.List;
import java.util.stream.Stream;

/** One answer from /q/metrics. */
public record Scrape(List<String> lines) {
    public Scrape(String text) {
        this(text.lines().toList());
    }

    public String text() {
        return String.join("\n", lines);
    }

    /** The series of a metric that have all these labels, each written as {@code key="value"}. */
    public List<String> series(String metric, String... labels) {
        return lines.stream()
                .filter(line -> (line.startsWith(metric + "{") || line.startsWith(metric + " "))
                        && Stream.of(labels).allMatch(line::contains))
                .toList();
    }

    /** Fails where there is no such series, since zero and absent are not the same. */
    public long sum(String metric, String... labels) {
        List<String> series = series(metric, labels);
        if (series.isEmpty()) throw new AssertionError("no series " + metric + List.of(labels));
        return series.stream()
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
