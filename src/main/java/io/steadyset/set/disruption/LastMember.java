package io.steadyset.set.disruption;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.StopStatus;
import io.steadyset.api.StoppingStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.oneoff.Turns;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.Observer;
import io.steadyset.set.hook.Hooks;
import io.steadyset.set.plan.HeldRollout;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.util.List;
import java.util.stream.Stream;

/** Ends a series of stops. The member that was stopped last is done when it is available and passes {@code check}. */
public record LastMember(Resource asker, Snapshot snapshot, Options options, StoppingStatus status, Step step) {

    public static LastMember of(ManagedSet set, Step step) {
        return new LastMember(set.resource(), set.snapshot(), set.options(), set.status(), step);
    }

    /** For when no pod is left to stop. It waits only if there is a check, and else merely keeps the set's turn. */
    public Next await() {
        StopStatus record = status.stop;
        SetSpec spec = requireNonNull(snapshot.set()).setSpec();
        if (record == null || record.stopped.isEmpty() || !spec.hasOrdinal(Ordinals.of(record.stopped))) return end();
        boolean checks = options.restarts().check() != null && spec.replicas() > 1;
        Stop stop = Stop.of(Stop.Purpose.REPLACE, asker, snapshot, Ordinals.of(record.stopped), step)
                .under(options, status);
        if (stop.awaitsLastMember()) {
            step.turn(true);
            return checks
                    ? Next.waiting(Activity.PodsNotReady, "waiting for " + record.stopped + " to be available")
                    : Next.IDLE;
        }
        if (!checks) return end();
        if (!stop.lingers()) step.turn(true);
        return new Application(stop)
                .rejoined()
                .map(stop::noted)
                .map(obstacle -> obstacle.await(Activity.WaitingForApplication, "ending"))
                .orElseGet(this::end);
    }

    /** Leaves no Job behind. What a person has allowed for these stops does not hold for later ones. */
    public Next end() {
        // The member is done, even if a write below is refused.
        if (status.stop != null) status.stop.stopped = "";
        if (status.stop != null && status.stop.jobs != null) Hooks.deleteAll(asker, step);
        List<Pod> allowed = snapshot.standingPods()
                .filter(pod -> !(pod.annotation(Keys.NOW) + pod.annotation(Keys.FORCE)).isEmpty())
                .toList();
        if (!allowed.isEmpty() && !othersAreToStop())
            allowed.forEach(pod -> step.write(Write.metadata(
                    Kind.POD,
                    pod,
                    Json.object()
                            .set("annotations", Json.object().putNull(Keys.NOW).putNull(Keys.FORCE)))));
        status.stop = null;
        return Next.IDLE;
    }

    /** The set is read again, since the restart that the pods are marked for may be newer than this reconcile. */
    private boolean othersAreToStop() {
        LiveSet set = new Observer(step.cluster()).set(new SetName(asker.namespace(), snapshot.name()));
        return set == null
                || !set.observed()
                || !HeldRollout.outdated(set, snapshot, options.restarts()).isEmpty()
                || !snapshot.surplus().isEmpty()
                || Stream.of(Kind.MIGRATION, Kind.CHANGE)
                        .flatMap(kind -> Turns.ofKind(kind, SetName.of(set), step.cluster()))
                        .anyMatch(other -> other.inLine() && !other.uid().equals(asker.uid()));
    }
}
