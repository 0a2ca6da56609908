package io.steadyset.faults;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.asStatefulSet;
import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.image;
import static io.steadyset.testing.Manifests.replicas;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.serviceName;
import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.storageClass;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.testing.FakeDatabase;
import io.steadyset.testing.FakeQueue;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.SimulatedNodes;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Something that the operator does, from a settled start to a settled end.
 *
 * @param newPods how many pods it starts
 */
record Operation(
        String name, Consumer<Workload> prepare, Consumer<Workload> begin, Predicate<Workload> done, int newPods) {

    private static final Consumer<ObjectNode> ONE = replicas(1);

    static List<Operation> all(FakeQueue queue) {
        Consumer<ObjectNode> drained = queue.drain().andThen(retention("Delete", "Delete"));
        Consumer<ObjectNode> client = with("/services", "[{metadata: {name: client}, spec: {ports: [{port: 80}]}}]");
        ObjectNode deleting = steadySet("db", ONE, retention("Delete", "Delete"));
        ObjectNode referring = steadySet("db", ONE, with("/deletionPolicy", "Delete"));
        ObjectNode queued =
                steadySet("db", volume("queue")).withObject("/spec").retain("template", SetSpec.CLAIM_TEMPLATES);
        return List.of(
                new Operation("create", db -> {}, db -> db.create(steadySet("db", ONE, client)), Operation::ready, 1),
                new Operation("take-over", plain(deleting), db -> db.create(deleting), Operation::ready, 0),
                new Operation("take-over-to-delete", plain(referring), db -> db.create(referring), Operation::ready, 0),
                new Operation(
                        "restore",
                        owned(ONE).andThen(Workload::orphanByHand),
                        db -> db.edit(with("/paused", "null"), with("/template/metadata/labels/version", "two")),
                        Operation::ready,
                        0),
                edit("scale-up", ONE, replicas(2), 1),
                edit("grow-and-rename", replicas(2), size("2Gi").andThen(serviceName("peers")), 0),
                edit(
                        "shrink-and-label-claims",
                        ONE,
                        size("500Mi").andThen(with("/volumeClaimTemplates/0/metadata/labels", "{a: b}")),
                        0),
                edit(
                        "resize",
                        replicas(2).andThen(cpu("100m")),
                        cpu("200m").andThen(with("/template/metadata/labels/version", "two")),
                        Kubernetes.resizesPods() ? 0 : 2),
                new Operation(
                        "held-recreate",
                        owned(with("/updateStrategy", "{rollingUpdate: {partition: 1}}"))
                                .andThen(Operation::holdInPreparing),
                        db -> db.edit(with("/updateStrategy", "null")),
                        Operation::ready,
                        1),
                approval(
                        "manual-restart",
                        owned(ONE.andThen(with("/restarts", "{policy: Manual}")))
                                .andThen(db -> db.edit(image("app:2")))),
                approval(
                        "remount", owned(ONE.andThen(storageClass("remount"))).andThen(Operation::growPastTheDeadline)),
                edit("selector", ONE, app("b"), 0),
                edit("add-volume", replicas(2), volume("queue"), 2),
                new Operation(
                        "remove-volume",
                        owned(ONE.andThen(volume("queue"))),
                        db -> db.edit(spec -> spec.setAll(steadySet("db", ONE).withObject("/spec"))),
                        Operation::readyOnceApproved,
                        1),
                edit(
                        "primary-last",
                        with("/restarts", "{lastPods: {matchLabels: {apps.kubernetes.io/pod-index: '1'}}}"),
                        image("app:2"),
                        2),
                new Operation(
                        "drain",
                        owned(drained),
                        db -> db.edit(ONE),
                        db -> ready(db) && db.claims().size() == 1,
                        0),
                new Operation(
                        "roll-back",
                        owned(ONE.andThen(with("/health", "{onFailure: Rollback}"))),
                        db -> db.edit(image("crashing")),
                        db -> db.condition("Stalled").reason().equals("RolledBack")
                                && db.status().plan.done()
                                && db.status().rollout == null
                                && db.status().readyReplicas == 1,
                        2),
                new Operation(
                        "restart-zombie",
                        owned(ONE.andThen(with("/health", "{onFailure: Restart, failureLogLines: [fatal]}"))),
                        db -> db.modify(Kind.POD, "db-0", with("/metadata/annotations", "{dead: 'yes', log: fatal}")),
                        db -> ready(db)
                                && db.pods()
                                        .get(0)
                                        .annotation(SimulatedNodes.DEAD)
                                        .isEmpty(),
                        1),
                new Operation(
                        "delete",
                        owned(ONE.andThen(drained)),
                        Operation::delete,
                        db -> gone(db) && db.claims().isEmpty(),
                        0),
                new Operation(
                        "hand-back",
                        owned(ONE.andThen(with("/deletionPolicy", "Orphan"))),
                        Operation::delete,
                        Operation::gone,
                        0),
                change("change-storage", deleting, yaml("{storage: {data: 2Gi}, patch: {serviceName: peers}}"), 0),
                change(
                        "change-selector",
                        steadySet("db", ONE),
                        yaml("patch: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}}}"),
                        0),
                change(
                        "change-add-volume",
                        steadySet("db"),
                        Json.object().put("allowRestarts", true).set("patch", queued),
                        2),
                new Operation(
                        "change-automatic", plain(steadySet("db", ONE)), Operation::note, Operation::complete, 0));
    }

    /** Those that no earlier release has. Each is done only with the switchovers and stops of a run with no fault. */
    static List<Operation> withHooks(FakeDatabase database) {
        ObjectNode manifest = steadySet(
                "db", database.members(), replicas(2), cpu("100m"), with("/updateStrategy", "{type: RollingUpdate}"));
        Consumer<Workload> running = plain(manifest).andThen(db -> database.start(db, 1));
        Consumer<Workload> hooked = running.andThen(
                db -> db.underPolicy("restarts: {" + database.of(db).hooks() + "}"));
        BiFunction<Predicate<Workload>, List<String>, Predicate<Workload>> after = (done, history) ->
                db -> done.test(db) && database.of(db).history.equals(history);
        List<String> rolled = List.of("db-0", "handed over", "db-1");
        return !Kubernetes.atLeast(33)
                ? List.of()
                : List.of(
                        new Operation(
                                "policy-apply",
                                running,
                                db -> db.apply(db.policy("db", "")),
                                db -> db.find(Kind.POLICY, "db").orElseThrow().isTrue("Ready"),
                                0),
                        new Operation(
                                "policy-rollout",
                                hooked,
                                db -> db.editSet(image("app:2")),
                                after.apply(Operation::complete, rolled),
                                2),
                        new Operation(
                                "policy-commands",
                                running.andThen(db -> db.underPolicy(
                                        "restarts: {" + database.of(db).commands() + "}")),
                                db -> db.editSet(with("/template/spec/containers/0/args", "[two]")),
                                after.apply(Operation::complete, rolled),
                                2),
                        new Operation("policy-in-place", hooked, db -> db.editSet(cpu("200m")), Operation::complete, 0),
                        new Operation(
                                "policy-drain",
                                running.andThen(
                                        db -> db.underPolicy("restarts: {%s}, drain: {check: {command: [remove]}}"
                                                .formatted(database.of(db).hooks()))),
                                db -> db.editSet(ONE),
                                db -> complete(db)
                                        && database.of(db).history.stream()
                                                .distinct()
                                                .toList()
                                                .equals(List.of("handed over", "removed 1", "db-1")),
                                0),
                        new Operation(
                                "policy-delete",
                                hooked,
                                db -> db.delete(Kind.POLICY, "db", "Background"),
                                db -> !db.set().optedIn(),
                                0),
                        new Operation(
                                "hand-over",
                                db -> {
                                    db.create(manifest).awaitReady();
                                    db.edit(with(
                                                    "/restarts",
                                                    "{" + database.start(db, 1).hooks() + "}"))
                                            .awaitReady();
                                },
                                db -> db.edit(image("app:2")),
                                after.apply(Operation::ready, rolled),
                                2));
    }

    private static Operation edit(String name, Consumer<ObjectNode> start, Consumer<ObjectNode> edit, int newPods) {
        return new Operation(name, owned(start), db -> db.edit(edit), Operation::ready, newPods);
    }

    private static Operation approval(String name, Consumer<Workload> ask) {
        return new Operation(
                name,
                ask.andThen(db -> db.awaitPhase(Status.Phase.AwaitingApproval)),
                db -> db.approve(db.status().plan.id()),
                Operation::ready,
                1);
    }

    private static Operation change(String name, ObjectNode set, ObjectNode spec, int newPods) {
        return new Operation(name, plain(set), db -> db.createChange("one", spec), Operation::complete, newPods);
    }

    private static Consumer<Workload> owned(Consumer<ObjectNode> start) {
        return db -> db.create(steadySet("db", start)).awaitReady();
    }

    private static Consumer<Workload> plain(ObjectNode manifest) {
        return db -> db.create(asStatefulSet(manifest)).awaitSetSettled();
    }

    /** A pending change, in a form that every release reads. */
    private static void note(Workload db) {
        db.modify(Kind.STATEFUL_SET, "db", set -> {
            set.withObject("/metadata/labels").put(Keys.ENABLED, "true");
            set.withObject("/metadata/annotations")
                    .put(Keys.WANTED, Json.text(yaml("{id: 0123abcd, manager: user, patch: {serviceName: peers}}")));
        });
    }

    private static void holdInPreparing(Workload db) {
        db.edit(image("app:2")).awaitReady();
        db.edit(serviceName("peers"))
                .await("held", status -> status.recreation != null && status.phase == Status.Phase.Stalled);
    }

    /** The resize is backdated, since a short deadline would also pass in the other operations' outages. */
    private static void growPastTheDeadline(Workload db) {
        db.edit(size("2Gi")).passResizeDeadline(Kind.STEADY_SET, "db");
    }

    private static void delete(Workload db) {
        db.delete(Kind.STEADY_SET, "db", "Background");
    }

    private static boolean ready(Workload db) {
        Stored resource = db.resource();
        return resource.condition("Ready").path("observedGeneration").asLong() == resource.generation();
    }

    /** Approves the plan if that is asked for, and leaves no annotation behind. */
    private static boolean readyOnceApproved(Workload db) {
        SteadySetStatus status = db.status();
        if (status.phase == Status.Phase.AwaitingApproval) db.approve(status.plan.id());
        if (!ready(db)) return false;
        db.modify(
                Kind.STEADY_SET,
                "db",
                resource -> resource.withObject("/metadata/annotations").remove(Keys.APPROVE));
        return true;
    }

    private static boolean gone(Workload db) {
        return db.find(Kind.STEADY_SET, "db").isEmpty();
    }

    private static boolean complete(Workload db) {
        return db.all(Kind.CHANGE).stream()
                .anyMatch(change -> !change.condition("Complete").isMissingNode());
    }

    @Override
    public String toString() {
        return name;
    }
}
