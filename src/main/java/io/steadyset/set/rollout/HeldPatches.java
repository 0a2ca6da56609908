package io.steadyset.set.rollout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Activity;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.disruption.ControllerHold;
import io.steadyset.set.dryrun.InPlaceCheck;
import io.steadyset.set.plan.HeldRollout;
import io.steadyset.set.plan.InPlace;
import io.steadyset.set.plan.PodFailure;
import io.steadyset.set.plan.RestartCounts;
import io.steadyset.step.Lock;
import io.steadyset.step.Next;
import io.steadyset.step.Progress;
import io.steadyset.step.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Moves the running pods of a plain set under a policy to its update revision. The controller is held, so the update strategy stays
 * as it is and nothing has to be recorded. Each pod gets its resources, and then its metadata with the revision's label.
 */
public final class HeldPatches {
    private HeldPatches() {}

    /** By name, the pods whose patches pass a dry run. A pod that has failed is not revived by a patch. */
    public static Map<String, InPlace> possible(ManagedSet set, Step step, List<PodFailure> failures) {
        LiveSet live = set.present();
        Map<String, InPlace> patched = new TreeMap<>();
        HeldRollout.outdated(live, set.snapshot(), set.options().restarts()).stream()
                .filter(pod -> pod.running()
                        && failures.stream().noneMatch(failure -> failure.pod().equals(pod.name())))
                .collect(Collectors.groupingBy(Pod::revision))
                .forEach((revision, pods) -> Optional.ofNullable(
                                set.snapshot().revisions().get(revision))
                        .flatMap(template -> HeldRollout.inPlace(template, live, pods, set.options())
                                .filter(patches -> InPlaceCheck.refusals(
                                                step.cluster(),
                                                patches,
                                                before(live, revision, template),
                                                set.snapshot().with(live, pods))
                                        .isEmpty()))
                        .ifPresent(patches -> pods.forEach(pod -> patched.put(pod.name(), patches))));
        return patched;
    }

    /** The set as it was while that revision was its newest. */
    private static LiveSet before(LiveSet live, String revision, JsonNode template) {
        LiveSet before = live.copy();
        before.editableSpec().set("template", template);
        before.json().withObject("/status").put("updateRevision", revision);
        return before;
    }

    public static Next run(ManagedSet set, Step step, Map<String, InPlace> patched) {
        LiveSet live = set.present();
        List<Pod> pods = set.snapshot().pods().stream()
                .filter(pod -> patched.containsKey(pod.name()))
                .toList();
        if (pods.isEmpty()) return Next.IDLE;
        if (!live.setSpec().onDelete() && !ControllerHold.isHeld(step.cluster(), pods.get(0)))
            return new Next.Watch(Progress.waiting(
                    Activity.RollingUpdate, "the StatefulSet controller replaces the pods, since nothing holds it"));
        RestartCounts.spare(set.status(), set.plan().sparingCause());
        step.storeIntent();
        Optional<ApiError> refusal = Optional.empty();
        int done = 0;
        for (Pod pod : pods) {
            Optional<ApiError> error = patch(pod, requireNonNull(patched.get(pod.name())), live, step);
            if (error.isEmpty()) done++;
            else refusal = error;
        }
        // A pod whose dry run is refused too is planned to be replaced, once the others have left its revision.
        if (done == 0) return step.stall(refusal.orElseThrow(), "template", Lock.NOTHING);

        return Next.acted(Activity.UpdatingInPlace, "patching the running pods");
    }

    private static Optional<ApiError> patch(Pod pod, InPlace patches, LiveSet live, Step step) {
        ObjectNode metadata = patches.metadata().deepCopy();
        metadata.withObject("/labels").put(Pod.REVISION, live.updateRevision());
        Optional<ApiError> refusal =
                patches.resize().isEmpty() ? Optional.empty() : step.tryWrite(new Write.Resized(pod, patches.resize()));
        return refusal.or(() -> step.tryWrite(Write.metadata(Kind.POD, pod, metadata)));
    }
}
