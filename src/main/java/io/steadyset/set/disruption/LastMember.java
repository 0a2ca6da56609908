package io.steadyset.set.disruption;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
import io.steadyset.api.StopStatus;
import io.steadyset.api.StoppingStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Resource;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Write;
import io.steadyset.set.hook.Hooks;
import io.steadyset.step.Next;
import io.steadyset.step.Step;

/** Ends a series of stops. The member that was stopped last is done when it is available and passes {@code check}. */
public record LastMember(Resource asker, Snapshot snapshot, Options options, StoppingStatus status, Step step) {

    /** For when no pod is left to stop. It waits only if there is a check, and else merely keeps the set's turn. */
    public Next await() {
        StopStatus record = status.stop;
        if (record == null) return Next.IDLE;
        SetSpec spec = requireNonNull(snapshot.set()).setSpec();
        if (record.stopped.isEmpty() || !spec.hasOrdinal(Ordinals.of(record.stopped))) return end(record);
        boolean checks = options.restarts().check() != null && spec.replicas() > 1;
        Stop stop = Stop.of(Stop.Purpose.REPLACE, asker, snapshot, Ordinals.of(record.stopped), step)
                .under(options, status);
        if (stop.awaitsLastMember()) {
            step.turn(true);
            return checks
                    ? Next.waiting(Activity.PodsNotReady, "waiting for " + record.stopped + " to be available")
                    : Next.IDLE;
        }
        if (!checks) return end(record);
        if (!stop.lingers()) step.turn(true);
        return new Application(stop)
                .rejoined()
                .map(stop::noted)
                .map(obstacle -> obstacle.await(Activity.WaitingForApplication, "ending"))
                .orElseGet(() -> end(record));
    }

    /** What a person has allowed for these stops does not hold for later ones. */
    private Next end(StopStatus record) {
        if (record.jobs != null) Hooks.deleteAll(asker, step);
        snapshot.standingPods()
                .filter(pod -> pod.hurried() || pod.forced())
                .forEach(pod -> step.write(Write.metadata(
                        Kind.POD,
                        pod,
                        Json.object()
                                .set(
                                        "annotations",
                                        Json.object().putNull(Keys.NOW).putNull(Keys.FORCE)))));
        status.stop = null;
        return Next.IDLE;
    }
}
