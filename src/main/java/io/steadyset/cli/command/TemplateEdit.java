package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Cause;
import io.steadyset.api.Keys;
import io.steadyset.api.PlanStatus;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Screen;
import io.steadyset.migration.CarryOver;
import io.steadyset.migration.ClusterStorage;
import io.steadyset.model.ApiError;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.plan.DataVolume;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A new size or class for a claim template: an edit of the SteadySet, or a StatefulSetChange for a plain set. */
record TemplateEdit(
        Connection connection,
        Screen screen,
        LiveSet set,
        String template,
        @Nullable String size,
        @Nullable String storageClass,
        boolean ownerPaused) {

    LiveSet appliedTo(LiveSet live) {
        ObjectNode copy = live.json().deepCopy();
        edit(copy.withObject("/spec"));
        return new LiveSet(copy);
    }

    private JsonNode edit(ObjectNode spec) {
        ObjectNode claim = (ObjectNode) new SetSpec(spec)
                .claimTemplate(template)
                .orElseThrow(() -> new Failure("the spec of " + set.name() + " has no claim template " + template))
                .json();
        if (size != null) claim.withObject("/spec/resources/requests").put("storage", size);
        if (storageClass != null) {
            claim.withObject("/spec").put("storageClassName", storageClass);
            if (claim.at("/metadata/annotations") instanceof ObjectNode annotations)
                annotations.remove(ClaimSpec.BETA_CLASS);
        }
        return spec.path(SetSpec.CLAIM_TEMPLATES);
    }

    /** Fails if the edit is sure to be refused, so that no pod moves first. */
    void check() {
        connection.find(Kind.STEADY_SET, set.name()).ifPresent(this::refuseIfPaused);
        ClaimTemplate live = set.setSpec().claimTemplate(template).orElse(null);
        if (storageClass == null || live == null) return;
        ClusterStorage storage = new ClusterStorage(connection.cluster(), SetName.of(set));
        CarryOver.unusableIn(live, storageClass, connection.boundClaims(set, template), storage)
                .ifPresent(field -> {
                    throw new Failure(live.field() + " has a " + field + ", so the driver of " + storageClass
                            + " would make no volume for a new replica; remove it from the template first");
                });
    }

    private void refuseIfPaused(Stored owner) {
        if (new SteadySet(owner.json()).readSpec().paused())
            throw new Failure(set.name() + " is paused; resume it first");
    }

    /** Returns once the live set has it. */
    void carryOut() {
        MoveMarks marks = MoveMarks.of(connection, appliedTo(set), template, List.of());
        marks.put();
        if (!isLive() && !change(marks))
            screen.line("The StatefulSet's owner has put its claim template back. The volumes stay as they are now.");
    }

    /** Returns whether the set still has it. */
    private boolean change(MoveMarks marks) {
        Kind kind = connection.find(Kind.STEADY_SET, set.name()).isPresent() ? Kind.STEADY_SET : Kind.CHANGE;
        String resource;
        try {
            resource = kind == Kind.STEADY_SET ? editSteadySet() : createChange();
        } catch (Failure | ApiError e) {
            // With no answer, the edit may have been stored.
            if (!(e instanceof ApiError error) || error.refused()) marks.takeBack();
            throw e;
        }
        if (kind == Kind.CHANGE) optIn();
        PluginCommand.await(
                "the new claim template; see kubectl steadyset status " + set.name(), Duration.ofMinutes(10), () -> {
                    Stored now = connection.require(kind, resource);
                    if (isLive() || now.isTrue("Complete")) return true;
                    PlanStatus plan = PluginCommand.statusOf(now).plan();
                    // The user has just agreed to this size.
                    if (StatusView.isObserved(now)
                            && ApproveCommand.awaits(now)
                            && size != null
                            && requireNonNull(plan).changes().stream()
                                    .allMatch(change -> change.approval() == null
                                            || (change.cause() == Cause.VolumeSize && size.equals(change.to())))) {
                        connection.write(Write.annotation(kind, now, Keys.APPROVE, plan.id()));
                        return false;
                    }
                    if (StatusView.isObserved(now) && (now.isTrue("Failed") || ApproveCommand.awaits(now)))
                        throw new Failure("the claim template has not changed. "
                                + now.anyCondition("Ready").path("message").asText());
                    return false;
                });
        if (!isLive()) return false;
        screen.line("Changed the claim template " + template + "; no pod has restarted.");
        return true;
    }

    boolean isLive() {
        return connection
                .find(Kind.STATEFUL_SET, set.name())
                .map(found -> new LiveSet(found.json()))
                .filter(live -> !live.midRecreate()
                        && live.setSpec()
                                .immutableChangesTo(appliedTo(live).setSpec())
                                .isEmpty())
                .isPresent();
    }

    String editSteadySet() {
        PluginCommand.await("the edit", Duration.ofSeconds(10), () -> {
            Stored resource = connection.require(Kind.STEADY_SET, set.name());
            refuseIfPaused(resource);
            ObjectNode spec = Json.copy(resource.spec());
            // The default data volume has no template in the spec until it is overridden.
            SteadySetSpec.DataVolume data =
                    new SteadySet(resource.json()).readSpec().dataVolume();
            if (data != null && template.equals("data")) DataVolume.addTo(spec, data, true);
            connection.write(Write.patchIfUnchanged(
                    Kind.STEADY_SET,
                    resource,
                    Json.object().set("spec", Json.object().set(SetSpec.CLAIM_TEMPLATES, edit(spec)))));
            return true;
        });
        return set.name();
    }

    private String createChange() {
        ObjectNode spec = Json.object().put("ownerPaused", ownerPaused);
        spec.putObject("patch")
                .set(
                        SetSpec.CLAIM_TEMPLATES,
                        edit(Json.copy(connection
                                .require(Kind.STATEFUL_SET, set.name())
                                .spec())));
        StatefulSetChange change = StatefulSetChange.of(
                set, set.name() + "-template-" + UUID.randomUUID().toString().substring(0, 5), spec);
        connection.write(Write.created(Kind.CHANGE, change.json()));
        screen.line("Created StatefulSetChange " + change.name() + ".");
        return change.name();
    }

    /** For a set with an owner, the label would be consent to every later recreate. */
    boolean labels() {
        return set.label(Keys.ENABLED).isEmpty()
                && !set.optedIn()
                && Ownership.otherOwner(set).isEmpty()
                && connection.find(Kind.STEADY_SET, set.name()).isEmpty();
    }

    void optIn() {
        if (!labels()) return;
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(Keys.ENABLED, "true");
        PluginCommand.await(
                "the label",
                Duration.ofSeconds(30),
                () -> connection
                        .find(Kind.STATEFUL_SET, set.name())
                        .map(now -> connection.write(Write.patchIfUnchanged(Kind.STATEFUL_SET, now, patch)))
                        .isPresent());
        screen.line("Labelled " + set.name() + " " + Keys.ENABLED + "=true, so that a manifest with another "
                + (storageClass == null ? "size" : "class") + " can still be applied.");
    }
}
