package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.HealthStatus;
import io.steadyset.api.HealthStatus.Failed;
import io.steadyset.api.HealthStatus.Good;
import io.steadyset.api.Reason;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** The pod template to use instead of the failed one, for as long as the spec asks for the failed one. */
public record Rollback(JsonNode template, JsonNode outline, Problem problem) {

    /** In a set's {@link Applied} record: what {@link #written} was when the set got its template. */
    static final String WRITTEN = "written";

    public static String writtenOn(LiveSet set) {
        return Applied.on(set).json().path(WRITTEN).asText();
    }

    /** Identifies the template as the user wrote it. */
    public static String written(Stored resource) {
        return Json.digest(resource.spec().path("template"))
                + Json.digest(resource.spec().path("dataVolume").toString());
    }

    public static Good remember(LiveSet set, JsonNode template) {
        JsonNode outline = Applied.on(set).json().path("template");
        boolean known = template.equals(set.setSpec().template()) && outline.isObject();
        return new Good(
                Json.copy(template),
                known ? Json.copy(outline) : TemplateMerge.outline(template),
                structure(set.setSpec()));
    }

    public static String structure(SetSpec spec) {
        return Json.digest(List.of(spec.selector().json(), new TreeSet<>(spec.claimNames())));
    }

    static Optional<Rollback> of(HealthStatus health, SetSpec live, JsonNode outline) {
        Failed failed = health.failed;
        Good good = health.good;
        if (failed == null) return Optional.empty();
        Problem problem = Problem.of(
                Reason.RolledBack,
                "template",
                "the StatefulSet is back on the last template on which all pods were ready, because of this: "
                        + failed.cause(),
                "Change or revert the template; this one is not tried again.");
        // Once it is back, the live template stands, with whatever other tools have added since.
        return Optional.of(
                good != null && !failed.restored()
                        ? new Rollback(good.template(), good.outline(), problem)
                        : new Rollback(live.template(), outline, problem));
    }
}
