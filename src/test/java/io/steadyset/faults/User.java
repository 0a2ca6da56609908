package io.steadyset.faults;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.testing.Edit;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Does random things to one workload. It keeps the manifest that a person would, and notes in the round what each step permits. */
final class User {
    /** The manifest's spec: what the SteadySet has, or would have. */
    ObjectNode spec;

    /** With a set goes the record of which annotations were the user's, so one that is removed then may stay. */
    boolean recordLost;

    private final Workload db;
    private final Stage stage;
    private final Random random;
    private final ObjectNode labels;
    private int serial;

    User(Workload db, Stage stage, Random random, ObjectNode labels, boolean drains) {
        this.db = db;
        this.stage = stage;
        this.random = random;
        this.labels = labels;
        this.spec = Edit.start().withObject("/spec");
        if (drains)
            stage.queue
                    .drain()
                    .andThen(with("/drain/timeout", "6s"))
                    .andThen(with("/drain/onTimeout", "KeepVolumes"))
                    .accept(spec);
    }

    /** Applies the manifest: anew, or converted from the set that was handed back. */
    void create(Round round) {
        Optional<LiveSet> plain = db.find(Kind.STATEFUL_SET, "db").map(set -> new LiveSet(set.json()));
        plain.ifPresent(set -> {
            spec = Json.copy(set.spec()).<ObjectNode>setAll(Json.copy(spec).retain(SteadySetSpec.FIELDS));
            if (spec.at("/template/metadata/annotations") instanceof ObjectNode annotations)
                annotations.remove(Keys.RESTARTED_AT);
        });
        // Pods that were left with no set may be behind the manifest.
        recordLost = plain.isEmpty() && !db.pods().isEmpty();
        if (recordLost) round.restartingEdits++;
        step(round, plain.isPresent() ? "take over" : "create", "");
        SetSpec wanted = new SetSpec(spec.deepCopy());
        List<Pod> missed = db.pods().stream()
                .filter(pod -> recordLost && !wanted.selector().matches(pod.labels()))
                .toList();
        boolean inTheWay = missed.stream().anyMatch(pod -> wanted.hasOrdinal(pod.ordinal()));
        Consumer<ObjectNode> theirSelector =
                edited -> app(missed.get(0).label("app")).accept(edited);
        if (!missed.isEmpty() && !inTheWay) theirSelector.accept(spec);
        ObjectNode manifest = steadySet("db").set("spec", spec.deepCopy());
        manifest.withObject("/metadata").set("labels", labels);
        round.note(spec);
        db.create(manifest);
        if (inTheWay) {
            assertThat(db.awaitStalled(Reason.NameConflict)).contains("Use their selector");
            step(round, "use the pods' selector", "");
            write(round, theirSelector);
        }
    }

    void actOnSteadySet(Round round) {
        int choice = random.nextInt(100);
        if (choice < 3) {
            int first = random.nextInt(2);
            step(round, "first ordinal", first);
            write(round, with("/ordinals", first == 0 ? "null" : "{start: " + first + "}"));
        } else if (choice < 50) {
            List<Edit> edits = Stream.generate(() -> Edit.any(random, Kubernetes.resizesPods()))
                    .limit(1 + random.nextInt(3))
                    .toList();
            if (edits.stream().anyMatch(Edit::restarts)) round.restartingEdits++;
            step(round, "edit", edits);
            write(
                    round,
                    edits.stream().map(Edit::change).reduce(Consumer::andThen).orElseThrow());
        } else if (choice < 54) {
            step(round, "pause", "");
            write(round, with("/paused", "true"));
        } else if (choice < 57) {
            // What the strategy keeps from a pod reaches it by a restart once the strategy lets it.
            String strategy = random.nextBoolean() ? "{type: OnDelete}" : "{rollingUpdate: {partition: 1}}";
            round.restartingEdits++;
            step(round, "strategy", strategy);
            write(round, with("/updateStrategy", strategy));
        } else if (choice < 63) {
            scale(round);
        } else if (choice < 65) {
            askTheImpossible(round);
        } else if (choice < 69) {
            String propagation = random.nextBoolean() ? "Orphan" : "Background";
            step(round, "delete the set", propagation);
            recordLost = true;
            round.disturbed = true;
            round.setDeleted |= !propagation.equals("Orphan");
            // It may cut an in-place update short.
            // The pods that are left behind are then rolled, by a plan that says so.
            if (round.steps.stream().anyMatch(earlier -> earlier.startsWith("edit"))) round.restartingEdits++;
            unlessAbsent(() -> {
                Stored set = db.delete(Kind.STATEFUL_SET, "db", propagation);
                if (propagation.equals("Orphan") && !set.finalizers().contains(Keys.GUARD))
                    round.orphaned.add(set.uid());
            });
        } else if (choice < 77) {
            String propagation = List.of("Background", "Foreground", "Orphan").get(random.nextInt(3));
            step(round, "delete", propagation);
            round.resourceDeleted = true;
            round.cascades = !propagation.equals("Orphan");
            db.delete(Kind.STEADY_SET, "db", propagation);
        } else {
            disturb(round);
        }
    }

    void actOnPlainSet(Round round) {
        int choice = random.nextInt(10);
        if (choice >= 7) {
            disturb(round);
            return;
        }
        int n = random.nextInt(3);
        String change = List.of(
                        "storage: {data: " + (1 + random.nextInt(8)) + "Gi}",
                        "patch: {serviceName: peers" + n + "}",
                        "patch: {podManagementPolicy: " + (n == 0 ? "Parallel" : "OrderedReady") + "}",
                        "patch: {selector: {matchLabels: {app: own" + serial
                                + "}}, template: {metadata: {labels: {app: own" + serial + "}}}}")
                .get(random.nextInt(4));
        String name = "change-" + serial++;
        step(round, "change", change);
        db.createChange(name, yaml(change), labels);
        if (choice == 0) {
            hesitate();
            step(round, "withdraw", name);
            db.delete(Kind.CHANGE, name, "Background");
        }
    }

    /** Takes back whatever would keep the resource from ever being ready. */
    void relent(Round round) {
        if (spec.has("paused") || spec.has("updateStrategy"))
            write(round, edited -> edited.remove(List.of("paused", "updateStrategy")));
    }

    /** Long enough for an operation to be anywhere on its way. */
    void hesitate() {
        Programs.unchecked(() -> new CountDownLatch(1).await(1L << random.nextInt(12), TimeUnit.MILLISECONDS));
    }

    private void disturb(Round round) {
        int choice = random.nextInt(16);
        int ordinal = random.nextInt(Edit.MOST_REPLICAS);
        if (choice < 8) {
            List<Pod> pods = db.pods();
            step(round, "evict", ordinal);
            if (pods.isEmpty()) return;
            round.disturbed = true;
            round.evicted.add(pods.get(ordinal % pods.size()).uid());
            unlessAbsent(() -> db.cluster().api.write(new Write.Evicted(pods.get(ordinal % pods.size()))));
        } else if (choice < 14) {
            step(round, "rollout restart", "");
            round.disturbed = true;
            round.rolloutRestarts++;
            patchSet("spec: {template: {metadata: {annotations: {" + Keys.RESTARTED_AT + ": at" + serial++ + "}}}}");
        } else {
            step(round, "kill", "");
            stage.kill();
        }
    }

    /** As an autoscaler does, or as someone does who has forgotten that the set has an owner. */
    private void scale(Round round) {
        int count = random.nextInt(Edit.MOST_REPLICAS + 1);
        String patch = "spec: {replicas: " + count + "}";
        round.note(spec.deepCopy().put("replicas", count));
        if (random.nextBoolean()) {
            step(round, "scale", count);
            spec.put("replicas", count);
            db.cluster()
                    .api
                    .send("PATCH", Kind.STEADY_SET.path(db.namespace(), "db") + "/scale", Api.MERGE_PATCH, yaml(patch));
        } else {
            step(round, "scale the set", count);
            round.disturbed = true;
            patchSet(patch);
        }
    }

    private void askTheImpossible(Round round) {
        boolean misspelt = random.nextBoolean() || spec.path("replicas").asInt() == 0 || round.steps.size() > 0;
        String pointer =
                misspelt ? "/template/spec/containers/0/comand" : "/volumeClaimTemplates/0/spec/storageClassName";
        Reason reason = misspelt ? Reason.InvalidSpec : Reason.StorageClassNotFound;
        step(round, "ask the impossible", pointer);
        write(round, with(pointer, "absent"));
        assertThat(db.awaitStalled(reason)).contains(pointer.replaceAll(".*/", ""));
        Wait.eventually(() -> assertThat(db.events()).anyMatch(event -> event.startsWith("Warning " + reason)));
        write(round, with(pointer, "null"));
    }

    private void write(Round round, Consumer<ObjectNode> edit) {
        edit.accept(spec);
        round.note(spec);
        db.modify(Kind.STEADY_SET, "db", resource -> resource.set("spec", spec));
    }

    private void patchSet(String patch) {
        unlessAbsent(() -> db.cluster()
                .api
                .send(
                        "PATCH",
                        Kind.STATEFUL_SET.path(db.namespace(), "db") + "?fieldManager=user",
                        Api.MERGE_PATCH,
                        yaml(patch)));
    }

    private static void unlessAbsent(Runnable request) {
        try {
            request.run();
        } catch (ApiError e) {
            if (!e.outdated()) throw e;
        }
    }

    private void step(Round round, String kind, Object detail) {
        round.steps.add((kind + " " + detail).strip());
        stage.count(kind);
        stage.count("steps");
    }
}
