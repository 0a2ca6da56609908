package io.steadyset.tools;

import io.steadyset.benchmark.Bystanders;
import io.steadyset.benchmark.FleetVolumes;
import io.steadyset.benchmark.Migrations;
import io.steadyset.benchmark.Operations;
import io.steadyset.benchmark.Requests;
import io.steadyset.benchmark.Responses;
import io.steadyset.benchmark.Restarts;
import io.steadyset.benchmark.Scale;
import io.steadyset.benchmark.Table;
import java.util.List;
import java.util.Map;

/** Measures the operator, each part on a control plane of its own. The arguments name the parts; none means all. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] arguments) {
        Map<String, Runnable> parts = Map.of(
                "responses",
                Responses::measure,
                "operations",
                Operations::measure,
                "requests",
                Requests::measure,
                "scale",
                Scale::measure,
                "migration",
                Migrations::measure,
                "restarts",
                Restarts::measure,
                "volumes",
                FleetVolumes::measure,
                "bystanders",
                Bystanders::measure);
        List<String> wanted =
                arguments.length > 0 ? List.of(arguments) : List.of("responses", "operations", "requests", "scale");
        if (!parts.keySet().containsAll(wanted)) {
            System.err.println(
                    "The parts are responses, operations, requests, scale, volumes, bystanders, migration and restarts.");
            System.exit(2);
        }
        Table.head();
        try {
            wanted.forEach(part -> parts.get(part).run());
        } catch (RuntimeException | AssertionError e) {
            System.err.println("benchmark: " + e);
            System.exit(1);
        }
        System.exit(0);
    }
}
