package io.steadyset.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Progress of replacing a StatefulSet around its pods.
 *
 * @param changes the spec fields that the replacement has instead of the old set's; null removes one
 * @param uid the old set's
 * @param template a digest of its pod template, which tells whether someone has asked for a restart since
 * @param pods the UID of each pod, by name, when the old set was recorded
 * @param finalizers the old set's own, which it may lose while it terminates
 * @param saved the old set as it was last seen
 * @param applied the new set's {@link Keys#APPLIED}, which lists the fields that came from the SteadySet
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public record RecreationStatus(
        Phase phase,
        String startedAt,
        Cause cause,
        ObjectNode changes,
        @Nullable Relabel relabel,
        String uid,
        String template,
        Map<String, String> pods,
        List<String> finalizers,
        @Nullable ObjectNode saved,
        @Nullable String applied,
        @Nullable Precautions precautions)
        implements OperationState {
    public enum Phase {
        Preparing,
        Orphaning,
        Creating,
        Adopting
    }

    /** For a new selector: merge patches for the labels of pods and revisions, and of claims. */
    public record Relabel(ObjectNode pods, ObjectNode claims) {}

    /**
     * What has to be done for other objects around the set's absence.
     *
     * @param dependents those that the old set owns and the new one would not adopt
     * @param budgets how many pods each PodDisruptionBudget expects that also covers other pods
     * @param prunable whether Argo CD could take pods, claims or revisions for its own
     * @param recountedAt when the budgets were first made to count the new set
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Precautions(
            List<Dependent> dependents,
            Map<String, Integer> budgets,
            boolean prunable,
            @Nullable String recountedAt) {
        public Precautions recounted(String time) {
            return new Precautions(dependents, budgets, prunable, time);
        }
    }

    /** @param reference its owner reference to the old set */
    public record Dependent(String resource, String uid, ObjectNode reference) {}

    @Override
    public String title() {
        return "recreation";
    }

    @Override
    public boolean committed() {
        return phase != Phase.Preparing;
    }

    public RecreationStatus in(Phase next) {
        return new RecreationStatus(
                next, startedAt, cause, changes, relabel, uid, template, pods, finalizers, saved, applied, precautions);
    }

    public RecreationStatus saving(@Nullable ObjectNode set) {
        return new RecreationStatus(
                phase, startedAt, cause, changes, relabel, uid, template, pods, finalizers, set, applied, precautions);
    }

    public RecreationStatus applying(String annotation) {
        return new RecreationStatus(
                phase,
                startedAt,
                cause,
                changes,
                relabel,
                uid,
                template,
                pods,
                finalizers,
                saved,
                annotation,
                precautions);
    }

    public RecreationStatus taking(@Nullable Precautions needed) {
        return new RecreationStatus(
                phase, startedAt, cause, changes, relabel, uid, template, pods, finalizers, saved, applied, needed);
    }

    public RecreationStatus withoutTemplate() {
        ObjectNode rest = changes.deepCopy().without(List.of("template", "updateStrategy"));
        return new RecreationStatus(
                phase, startedAt, cause, rest, relabel, uid, template, pods, finalizers, saved, applied, precautions);
    }

    public RecreationStatus withoutChanges() {
        return new RecreationStatus(
                phase,
                startedAt,
                Cause.Other,
                changes.objectNode(),
                null,
                uid,
                template,
                pods,
                finalizers,
                saved,
                null,
                precautions);
    }

    /** For the phases in which the old set has been saved. */
    public <T> T savedSet(Function<ObjectNode, T> view) {
        return view.apply(requireNonNull(saved));
    }
}
