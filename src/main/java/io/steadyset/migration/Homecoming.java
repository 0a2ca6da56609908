package io.steadyset.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Move;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.set.disruption.Scheduling;
import io.steadyset.step.Next;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * A cordon leaves running pods alone. So a member that a move has stopped, and whose volume is on a cordoned node, may start
 * there all the same. Its next pod gets a toleration, which is the one edit of its kind that a pod allows.
 */
final class Homecoming {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private Homecoming() {}

    /**
     * Idle once the next pod has a node or the toleration, or is not coming.
     *
     * @param nodes where its volumes may be
     */
    static Next await(Migration migration, List<String> nodes) {
        Move move = migration.move();
        LiveSet set = migration.set();
        if (move.stoppedAt == null
                || set == null
                || !set.setSpec().hasOrdinal(move.ordinal)
                || nodes.stream()
                        .flatMap(name -> Scheduling.node(migration.cluster(), name).stream())
                        .noneMatch(node -> node.spec().path("unschedulable").asBoolean())) return Next.IDLE;
        Pod pod = migration.pod().filter(found -> !found.uid().equals(move.pod)).orElse(null);
        if (pod != null
                && (!pod.node().isEmpty()
                        || pod.spec()
                                .path("tolerations")
                                .findValuesAsText("key")
                                .contains(Node.CORDON))) return Next.IDLE;
        if (pod == null
                || !pod.anyCondition("PodScheduled").path("message").asText().contains("were unschedulable"))
            return migration.overdue(PATIENCE)
                    ? Next.IDLE
                    : Next.polling(Activity.Starting, "waiting for " + migration.podName() + " to be scheduled", 250);
        ObjectNode patch = Json.object();
        patch.withObject("/spec")
                .set(
                        "tolerations",
                        Json.array(Stream.concat(
                                pod.spec().path("tolerations").valueStream(),
                                Stream.of(Json.object()
                                        .put("key", Node.CORDON)
                                        .put("operator", "Exists")
                                        .put("effect", "NoSchedule")))));
        patch.withObject("/metadata/annotations").put(Keys.PAST_CORDON, "true");
        var ignored = migration.step().tryWrite(Write.patchIfUnchanged(Kind.POD, pod, patch));
        return Next.IDLE;
    }
}
