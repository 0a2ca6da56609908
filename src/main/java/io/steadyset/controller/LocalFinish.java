package io.steadyset.controller;

import io.steadyset.api.Keys;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Kind;
import io.steadyset.cluster.Observer;
import io.steadyset.cluster.Settings;
import io.steadyset.cluster.Step;
import io.steadyset.endpoints.Publisher;
import io.steadyset.metrics.OperatorMetrics;
import io.steadyset.plan.Json;
import io.steadyset.plan.OneOff;
import io.steadyset.plan.Stored;
import io.steadyset.retention.DrainCaller;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;

/** Takes the operator's own last steps for a resource that is being deleted, from wherever this runs. It is safe beside a live operator. */
@Singleton
public final class LocalFinish {
    private final Settings settings;
    private final OperatorMetrics metrics;
    private final DrainCaller caller;

    LocalFinish(Settings settings, OperatorMetrics metrics, DrainCaller caller) {
        this.settings = settings;
        this.metrics = metrics;
        this.caller = caller;
    }

    /** One pass. Settled once the resource's finalizer is gone. */
    public Step step(Observer observer, Kind kind, Stored stored) {
        Api api = observer.api();
        boolean change = kind == Kind.CHANGE;
        Memory memory = new Memory(caller);
        StatusJournal journal = new StatusJournal(
                api,
                Clock.systemUTC(),
                metrics.of(kind, stored.namespace(), stored.name()),
                memory,
                kind,
                stored,
                change ? new OneOff(stored.json()).asResource() : stored);
        // No pod is called from outside the cluster.
        journal.status().drain = null;
        Engine engine = new Engine(
                observer,
                journal,
                memory,
                settings,
                work -> List.of(new ServicesDependent(), new ClaimsDependent(), new StatefulSetDependent())
                        .forEach(dependent -> dependent.write(work)),
                (set, pods) -> Publisher.Result.NOTHING);
        Step step = change ? new ChangePass(engine, new OneOff(stored.json())).run() : new SteadySetPass(engine).run();
        journal.commit(step);
        memory.outbox.send();
        if (step.settled()) {
            api.get(kind, stored.namespace(), stored.name())
                    .map(Stored.Any::new)
                    .filter(now -> now.uid().equals(stored.uid()))
                    .ifPresent(now -> api.patchMetadata(
                            kind,
                            now,
                            "finalizers",
                            Json.tree(now.finalizers().stream()
                                    .filter(name -> !name.equals(Keys.FINALIZER))
                                    .toList())));
        }
        return step;
    }
}
