package io.steadyset.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyStage;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Judges a migration on simulated nodes by the bytes on the volumes, and by what a watch has seen of the pods. */
public final class MovedVolumes implements AutoCloseable {
    private final Workload db;
    private final Map<String, List<String>> started = new ConcurrentHashMap<>();
    private final Set<String> down = ConcurrentHashMap.newKeySet();
    private final AtomicInteger mostDown = new AtomicInteger();
    private final io.fabric8.kubernetes.client.Watch watch;

    /** To be made before the workload is. */
    public MovedVolumes(Workload db) {
        Tools.require("rsync");
        this.db = db;
        SimulatedDisks.WATCHED.add(db.namespace());
        watch = db.watchPods(model -> {
            Pod pod = new Pod((ObjectNode) Json.tree(model));
            if (!Ordinals.stem(pod.name()).equals(db.name())) return;
            List<String> uids = started.computeIfAbsent(pod.name(), any -> new CopyOnWriteArrayList<>());
            if (pod.status().has("startTime") && !uids.contains(pod.uid())) uids.add(pod.uid());
            if (pod.ready()) down.remove(pod.name());
            else if (pod.terminating() && pod.status().has("startTime")) down.add(pod.name());
            mostDown.accumulateAndGet(down.size(), Math::max);
        });
    }

    public Path disk(String claim) {
        return SimulatedDisks.of(db.claim(claim).volumeName());
    }

    public int starts(String pod) {
        return started.get(pod).size();
    }

    public int mostDown() {
        return mostDown.get();
    }

    /** Each pod that ever ran has left its line on the volume that its claim has now. So none started on an empty or a stale one. */
    public void assertNoWriteLost() {
        Wait.eventually(() -> {
            List<Claim> claims = db.claims().stream()
                    .filter(claim -> Ordinals.stem(claim.name()).endsWith("-" + db.name()))
                    .toList();
            assertThat(claims)
                    .isNotEmpty()
                    .allSatisfy(claim -> assertThat(disk(claim.name()).resolve("starts"))
                            .as("%s/%s", db.namespace(), claim.name())
                            .hasContent(String.join("\n", started.get(db.name() + "-" + claim.ordinal()))));
        });
    }

    /** No pod is held, and every claim is bound to a volume that is as it was provisioned. */
    public void assertNothingLeft() {
        Wait.eventually(() -> {
            assertThat(db.names(Kind.JOB)).as(db.namespace()).isEmpty();
            assertThat(db.all(Kind.POD))
                    .allMatch(
                            pod -> pod.finalizers().isEmpty()
                                    && !pod.label(Pod.REVISION).isEmpty(),
                            "the set's, and free");
            assertThat(db.claims())
                    .allMatch(
                            claim -> claim.bound()
                                    && !claim.migrating()
                                    && !claim.name().endsWith("-incoming"),
                            "bound, and unmarked");
            assertThat(db.cluster().api.list(Kind.VOLUME, "", "").stream()
                            .filter(volume -> volume.at("/spec/claimRef/namespace")
                                    .asText()
                                    .equals(db.namespace())))
                    .hasSameSizeAs(db.claims())
                    .allSatisfy(volume -> {
                        assertThat(volume.at("/spec/persistentVolumeReclaimPolicy")
                                        .asText())
                                .isEqualTo("Delete");
                        assertThat(volume.path("metadata").toString()).doesNotContain(Keys.SWAP, Keys.MIGRATION);
                    });
        });
    }

    /** The claims of the volumes that were moved out. */
    public List<Claim> previous() {
        return db.claims().stream()
                .filter(claim -> !claim.annotation(Keys.PREVIOUS_OF).isEmpty())
                .toList();
    }

    @Override
    public void close() {
        watch.close();
    }

    /** Begins the migration {@code move} of ordinal 0, whose pod then stays down until the result is completed. */
    public static CompletableFuture<Void> keepAMemberDown(Workload db) {
        CompletableFuture<Void> down = new CompletableFuture<>();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        SimulatedDisks.BEFORE_JOB.put(db.namespace(), stage -> {
            if (stage == CopyStage.sync && down.complete(null)) goOn.join();
        });
        db.createMigration("move", "allowRestarts: true, ordinals: [0], to: {storageClassName: fixed}");
        Wait.until("db-0 is down", down::isDone);
        return goOn;
    }
}
