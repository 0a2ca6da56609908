package io.steadyset.migration;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.job.JobPod;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import java.util.List;

/** A pod that never runs, and holds the name of an ordinal that is scaled away, so that a scale-up waits for the move. */
final class Placeholder {
    private Placeholder() {}

    static boolean is(Pod pod) {
        return pod.spec().path("schedulingGates").findValuesAsText("name").contains(Keys.MIGRATION);
    }

    static Write of(Migration migration) {
        Move move = migration.move();
        JobPod workload = CopyPod.workload(migration, move.ordinal, move.parts.get(0).template);
        ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
        pod.set("metadata", JobPod.metadata().put("name", migration.podName()).put("namespace", migration.namespace()));
        pod.withObject("/metadata/annotations")
                .put(Keys.MIGRATING, migration.request().name());
        pod.withArray("/metadata/finalizers").add(Keys.MIGRATION);
        pod.set("spec", workload.spec(List.of(), false, migration.image().get(), List.of("--version")));
        pod.withObject("/spec/containers/0")
                .set(
                        "resources",
                        requireNonNullElse(
                                move.resources,
                                Json.copy(workload.workloadsResources()).without("claims")));
        migration.request().decorate(pod.withObject("/metadata"));
        pod.withArray("/spec/schedulingGates").addObject().put("name", Keys.MIGRATION);
        return Write.created(Kind.POD, pod);
    }
}
