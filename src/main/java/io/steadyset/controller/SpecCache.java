package io.steadyset.controller;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Reason;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Normaliser;
import io.steadyset.cluster.Refusal;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers what the API server made of a resource's spec, so that a settled resource sends not even a dry run. */
final class SpecCache {
    /** A policy that refused the spec may be gone by then. */
    private static final Duration REFUSAL_LIFETIME = Duration.ofSeconds(30);

    private String asked = "";
    private String askedBeside = "";
    private String normalised = "";
    private @Nullable Refusal refusal;
    private Instant refusedAt = Instant.EPOCH;

    SetSpec spec(Api api, Stored resource, ObjectNode written, @Nullable LiveSet live, Instant now) {
        String question = Json.digest(List.of(
                resource.uid(), written, resource.spec().path("dataVolume").toString()));
        // What the server makes of a spec changes with its version and its webhooks. That shows in the live set.
        String beside = live == null ? "" : live.uid() + lasting(live.spec());
        boolean repeats = question.equals(asked) && beside.equals(askedBeside);
        if (refusal != null
                && repeats
                && refusal.problem().reason() == Reason.InvalidSpec
                && now.isBefore(refusedAt.plus(REFUSAL_LIFETIME))) throw refusal;
        if (refusal != null || !(repeats || (question.equals(asked) && isCarriedOutIn(live)))) {
            try {
                normalised = Json.text(
                        new Normaliser(api).normalise(resource, written, live).json());
                refusal = null;
            } catch (Refusal e) {
                refusal = e;
                refusedAt = now;
            }
        }
        asked = question;
        askedBeside = beside;
        if (refusal != null) throw refusal;
        ObjectNode spec = (ObjectNode) Json.parse(normalised);
        return new SetSpec(spec.put("replicas", resource.spec().path("replicas").asInt(1)));
    }

    /** A set that has become just what the server said is no reason to ask again. */
    private boolean isCarriedOutIn(@Nullable LiveSet live) {
        return live != null && lasting(live.spec()).equals(lasting(Json.parse(normalised)));
    }

    private static String lasting(JsonNode spec) {
        return Json.digest(Json.copy(spec).remove(List.of("replicas", "updateStrategy")));
    }
}
