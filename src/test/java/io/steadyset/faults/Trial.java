package io.steadyset.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Kind;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ApiProxy.Fate;
import io.steadyset.testing.ApiProxy.Request;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.Scrape;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** One run of an operation in a namespace of its own, with a fault at its nth write. */
final class Trial {
    final Operation operation;
    final List<Request> writes = new CopyOnWriteArrayList<>();
    private final Fault fault;
    private final int nth;
    private final Set<String> uidsBefore = new HashSet<>();
    private ControlPlane plane;
    private Workload db;
    private int podsBefore;
    volatile Refusals.SetState whenStruck;

    private volatile Request struck;
    private volatile boolean over;

    /** @param nth counted from 1; 0 for a run with no fault */
    Trial(Operation operation, Fault fault, int nth) {
        this.operation = operation;
        this.fault = fault;
        this.nth = nth;
    }

    /** Returns once the operation is done, or gets no further without the fault's end. */
    void start(ControlPlane where, ApiProxy proxy) {
        plane = where;
        db = Workload.inNewNamespace(
                plane.cluster,
                operation + "-" + nth + "-"
                        + fault.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                "db");
        operation.prepare().accept(db);
        Stream.of(Kind.POD, Kind.CLAIM)
                .flatMap(kind -> db.all(kind).stream())
                .forEach(object -> uidsBefore.add(object.uid()));
        podsBefore = plane.podsStarted(db).size();
        proxy.control(db, request -> {
            if (over) return Fate.PASS;
            if (struck != null && fault == Fault.REFUSED && request.writes()) {
                writes.add(request);
                return Refusals.same(struck, request) ? fault.fate : Fate.PASS;
            }
            if (struck != null) return fault.cutsOff() ? Fate.DROP : Fate.PASS;
            if (!request.writes()) return Fate.PASS;
            writes.add(request);
            if (nth == 0
                    || !fault.counts(request)
                    || writes.stream().filter(fault::counts).count() < nth) return Fate.PASS;
            if (fault == Fault.REFUSED) whenStruck = Refusals.SetState.of(db);
            struck = request;
            if (fault == Fault.EXPIRED_WATCH) proxy.mute(db);
            return fault.fate;
        });
        operation.begin().accept(db);
        Wait.until(
                "it is struck or done", () -> struck != null || operation.done().test(db));
    }

    Workload workload() {
        return db;
    }

    Request struck() {
        return struck;
    }

    boolean wasStruck() {
        return struck != null;
    }

    void endFault() {
        over = true;
    }

    void awaitDone() {
        Wait.until("it is done", () -> operation.done().test(db));
        if (db.find(Kind.STATEFUL_SET, "db").isPresent()) db.awaitSetSettled();
        assertThat(plane.podsStarted(db))
                .as("the pods that were ever started")
                .hasSize(podsBefore + operation.newPods());
    }

    Map<String, String> outcome() {
        return Outcome.of(db, uidsBefore);
    }

    /** Those that go with a status. */
    long events() {
        return db.all(Kind.EVENT).stream()
                .filter(event -> Set.of("Expanded", "Recreated", "UpdatedInPlace", "RestartsAvoided")
                        .contains(event.json().path("reason").asText()))
                .count();
    }

    /** Restarts avoided, made and unexpected, and operations that succeeded or failed. They go with the resource. */
    List<Long> counters(Scrape scrape) {
        String namespace = "resource_namespace=\"" + db.namespace() + "\"";
        if (db.all(Kind.STEADY_SET).isEmpty() && db.all(Kind.CHANGE).isEmpty()) return List.of();
        return List.of(
                scrape.sum("steadyset_pod_restarts_avoided_total", namespace),
                scrape.sum("steadyset_pod_restarts_total", namespace),
                scrape.sum("steadyset_pod_restarts_unexpected_total", namespace),
                scrape.sum("steadyset_operations_total", namespace, "result=\"success\""),
                scrape.sum("steadyset_operations_total", namespace, "result=\"failure\""));
    }

    @Override
    public String toString() {
        return operation + (nth == 0 ? "" : ", " + fault + " at write " + nth + ", " + struck);
    }
}
