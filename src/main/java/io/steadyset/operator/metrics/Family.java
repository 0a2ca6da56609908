package io.steadyset.operator.metrics;

import io.steadyset.api.Cause;
import io.steadyset.api.Status;
import io.steadyset.model.Kind;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Result;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A per-resource metric.
 *
 * @param labels those besides the resource's own
 * @param series hands over each series of one resource: the values of those labels, and its number
 */
record Family(
        String name,
        String help,
        List<String> labels,
        BiConsumer<ResourceMetrics, BiConsumer<List<String>, Number>> series) {
    static final List<Family> ALL = List.of(
            new Family(
                    "steadyset_pod_restarts_avoided_total",
                    "Pods kept running through a change that a plain StatefulSet needs new pods for",
                    List.of("reason"),
                    (resource, out) -> Stream.of(Cause.values())
                            .filter(Cause::spares)
                            .forEach(cause ->
                                    out.accept(List.of(cause.name()), resource.avoided.getOrDefault(cause, 0L)))),
            new Family(
                    "steadyset_pod_restarts_total",
                    "Pods replaced as planned",
                    List.of("reason"),
                    (resource, out) -> Stream.of(Cause.values())
                            .filter(Cause::restarts)
                            .forEach(cause ->
                                    out.accept(List.of(cause.name()), resource.restarts.getOrDefault(cause, 0L)))),
            new Family(
                    "steadyset_pod_restarts_unexpected_total",
                    "Pods lost during a change that was planned to keep them",
                    List.of(),
                    (resource, out) -> out.accept(List.of(), resource.unexpected)),
            new Family(
                    "steadyset_operations_total",
                    "Operations that have ended",
                    List.of("operation", "result"),
                    (resource, out) -> {
                        for (OperationKind operation : OperationKind.values()) {
                            for (Result result : Result.values())
                                out.accept(
                                        List.of(label(operation), label(result)),
                                        resource.operations.getOrDefault(
                                                new ResourceMetrics.Outcome(operation, result), 0L));
                        }
                    }),
            new Family(
                    "steadyset_phase",
                    "1 for the resource's phase, 0 for the others",
                    List.of("phase"),
                    (resource, out) -> Stream.of(Status.Phase.values())
                            .forEach(phase -> out.accept(List.of(phase.name()), phase == resource.phase ? 1 : 0))),
            new Family(
                    "steadyset_migration_pod_down_seconds",
                    "How long a VolumeMigration's pod has been down; 0 if none is",
                    List.of(),
                    (resource, out) -> Stream.ofNullable(resource.secondsDown)
                            .forEach(seconds -> out.accept(List.of(), seconds.getAsLong()))),
            new Family(
                    "steadyset_waiting_for_window",
                    "1 while a restart waits for its window; else 0",
                    List.of(),
                    (resource, out) -> out.accept(List.of(), resource.awaitsWindow ? 1 : 0)),
            new Family(
                    "steadyset_zombie_pods",
                    "Pods that run but are dead inside",
                    List.of(),
                    (resource, out) -> out.accept(List.of(), resource.zombies)));

    /** An autoscaler and a policy have no pods or operations of their own, and a plain set has only a diagnosis. */
    boolean isFor(Kind kind) {
        return labels.equals(List.of("phase"))
                || switch (kind) {
                    case AUTOSCALER, POLICY -> false;
                    case STATEFUL_SET -> name.equals("steadyset_zombie_pods");
                    default -> true;
                };
    }

    static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
