package io.steadyset.set.engine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Refusal;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.set.dryrun.Normaliser;
import io.steadyset.set.plan.WrittenSet;
import io.steadyset.step.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers what the API server made of a resource's spec, so that a settled resource sends not even a dry run. */
final class SpecCache {
    /** A policy that refused the spec may be gone by then. */
    private static final Duration REFUSAL_LIFETIME = Duration.ofSeconds(30);

    private String question = "";
    /** The mutable part of the question, if the answer is that of an update. */
    private String updateAsked = "";

    private String normalised = "";
    private @Nullable Refusal refusal;
    private Instant refusedAt = Instant.EPOCH;

    SetSpec spec(Cluster cluster, Stored resource, WrittenSet set, @Nullable LiveSet live, Instant now) {
        ObjectNode written = Json.copy(set.spec()).without("replicas");
        // What the server makes of a spec changes with its version and its webhooks. That shows in the live set.
        ObjectNode rest =
                live == null ? Json.object() : Json.copy(live.spec()).remove(List.of("replicas", "updateStrategy"));
        List<String> context = List.of(
                resource.uid(),
                String.valueOf(set.dataVolume()),
                live == null
                        ? ""
                        : live.spec()
                                .at("/updateStrategy/rollingUpdate/maxUnavailable")
                                .toString());
        String asked = Json.digest(List.of(context, written, rest, live == null ? "" : live.uid()));
        if (refusal != null
                && asked.equals(question)
                && refusal.problem().reason() == Reason.InvalidSpec
                && now.isBefore(refusedAt.plus(REFUSAL_LIFETIME))) throw refusal;
        if (refusal != null || !asked.equals(question)) {
            String update = Json.digest(List.of(context, mutable(written), mutable(rest)));
            try {
                SetSpec answer = new Normaliser(cluster)
                        .normalise(set, live, update.equals(updateAsked) ? new SetSpec(Json.parse(normalised)) : null);
                normalised = Json.text(answer.json());
                updateAsked = live != null && answer.sameStructure(live.setSpec()) ? update : "";
                refusal = null;
            } catch (Refusal e) {
                refusal = e;
                refusedAt = now;
            }
            question = asked;
        }
        if (refusal != null) throw refusal;
        ObjectNode spec = (ObjectNode) Json.parse(normalised);
        return new SetSpec(spec.put("replicas", set.spec().path("replicas").asInt(1)));
    }

    private static ObjectNode mutable(ObjectNode spec) {
        return Json.copy(spec).remove(SetSpec.IMMUTABLE);
    }
}
