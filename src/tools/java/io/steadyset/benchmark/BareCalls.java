package io.steadyset.benchmark;

import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.with;
import static io.steadyset.testing.Manifests.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetName;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.testing.Workload;
import java.util.List;
import java.util.function.Consumer;

/** The fewest requests that do an operation safely on a plain StatefulSet: no dry run, no status, no Event, and no way on after a crash. */
record BareCalls(Sight sight, Workload db) {

    /** Returns once the new set has adopted the pods. */
    void recreate(Consumer<ObjectNode> edit) {
        Api api = db.cluster().api;
        LiveSet old = db.set();
        String selector = old.setSpec().selector().query();
        if (!api.list(Kind.POD, db.namespace(), selector).stream().allMatch(pod -> new Pod(pod).ownedBy(old.uid())))
            throw new AssertionError("pods are not adopted");
        api.write(Write.metadata(Kind.STATEFUL_SET, old, yaml("finalizers: [example.com/guard]")));
        db.delete(Kind.STATEFUL_SET, db.name(), "Orphan");
        sight.await(
                db,
                () -> sight.set(db)
                        .filter(set -> set.isMarkedForDeletion() && !set.hasFinalizer("orphan"))
                        .isPresent());
        for (Kind kind : List.of(Kind.POD, Kind.REVISION, Kind.CLAIM)) {
            api.list(kind, db.namespace(), selector).stream()
                    .map(Stored.Any::new)
                    .filter(object -> object.ownedBy(old.uid()))
                    .forEach(object ->
                            api.write(Write.metadata(kind, object, Json.object().putNull("ownerReferences"))));
        }
        api.write(Write.metadata(Kind.STATEFUL_SET, old, Json.object().putNull("finalizers")));
        ObjectNode set = SetName.of(old).skeleton().set("spec", old.spec().deepCopy());
        edit.andThen(with("/updateStrategy", "{type: OnDelete}")).accept(set.withObject("/spec"));
        api.create(Kind.STATEFUL_SET, set);
        sight.await(db, () -> sight.adopted(db, old.uid()));
    }

    void restoreStrategy() {
        db.cluster()
                .api
                .send(
                        "PATCH",
                        Kind.STATEFUL_SET.path(db.namespace(), db.name()),
                        Api.MERGE_PATCH,
                        yaml("spec: {updateStrategy: {type: RollingUpdate}}"));
    }

    void grow(int claims, String size) {
        String old = sight.uid(db);
        for (int ordinal = 0; ordinal < claims; ordinal++) {
            db.cluster()
                    .api
                    .send(
                            "PATCH",
                            Kind.CLAIM.path(db.namespace(), "data-" + db.name() + "-" + ordinal),
                            Api.MERGE_PATCH,
                            yaml("spec: {resources: {requests: {storage: " + size + "}}}"));
        }
        recreate(size(size));
        restoreStrategy();
        sight.await(db, () -> sight.grown(db, old, size));
    }
}
