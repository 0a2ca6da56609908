package io.steadyset.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Move;
import io.steadyset.dependent.FinalizersDependent;
import io.steadyset.kube.DirectStep;
import io.steadyset.kube.LiveCluster;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.step.Next;
import io.steadyset.step.Step;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Finishes, or takes back, the swaps of VolumeMigrations that were removed by force, from the records on their volumes.
 *
 * @param heldUp is told why one cannot go on. The others do */
public record AbandonedSwaps(LiveCluster cluster, Clock clock, BiConsumer<Volume.SwapRecord, Problem> heldUp) {

    /** Takes one step of each abandoned swap in the accepted namespaces. Returns the namespaces that had such a swap. */
    public Set<String> step(Predicate<String> namespaces) {
        Set<String> found = new HashSet<>();
        for (Volume listed : cluster.list(Kind.VOLUME, "", Keys.MIGRATION).stream()
                .map(Volume::new)
                .filter(volume -> !volume.annotation(Keys.SWAP).isEmpty())
                .toList()) {
            Volume.SwapRecord record = listed.record();
            if (!namespaces.test(record.namespace())) continue;
            try {
                if (step(listed, record)) found.add(record.namespace());
            } catch (ApiError e) {
                if (e.refused()) heldUp.accept(record, e.problem("spec"));
                found.add(record.namespace());
            } catch (Refusal refusal) {
                heldUp.accept(record, refusal.problem());
                found.add(record.namespace());
            }
        }
        return found;
    }

    /** Returns whether it is abandoned. */
    private boolean step(Volume listed, Volume.SwapRecord record) {
        Step step = new DirectStep(cluster, clock, (reason, message) -> {});
        String uid = listed.label(Keys.MIGRATION);
        if (cluster.get(Kind.NAMESPACE, "", record.namespace())
                .map(Stored.Any::new)
                .filter(namespace -> record.namespaceUid() == null
                        ? !namespace.created().isAfter(Instant.parse(record.move().since))
                        : namespace.uid().equals(record.namespaceUid()))
                .isEmpty()) {
            step.write(listed.abandoned());
            return true;
        }
        if (cluster.get(Kind.MIGRATION, record.namespace(), record.migration())
                .map(Stored.Any::new)
                .filter(owner -> owner.uid().equals(uid) && (FinalizersDependent.isOn(owner) || !owner.terminating()))
                .isPresent()) return false;
        // The migration may have finished the swap since the list.
        if (cluster.get(Kind.VOLUME, "", listed.name())
                .map(Volume::new)
                .filter(now -> now.label(Keys.MIGRATION).equals(uid))
                .isPresent()) advance(uid, record, step);
        return true;
    }

    /** The volumes and claims show how far it has come, so each step starts from the record again. */
    private void advance(String uid, Volume.SwapRecord record, Step step) {
        ObjectNode json = Json.object();

        json.putObject("metadata")
                .put("name", record.migration())
                .put("namespace", record.namespace())
                .put("uid", uid)
                .put("deletionTimestamp", step.now().toString());
        json.putObject("spec")
                .put("statefulSetName", record.statefulSet())
                .put("source", record.source().name());
        MigrationStatus status = new MigrationStatus();
        status.migration.move = record.move();
        // A new volume that has lost the record under the claim's name shows that the move had reached Starting.
        if (record.move().parts.stream().anyMatch(part -> isRenamed(part))) record.move().phase = Move.Phase.Starting;
        // A migration that is being deleted makes no Job, and so needs no image.
        Migration migration = new Migration(new VolumeMigration(json), status, null, Means.withImage(""), step);
        boolean acted = true;
        while (acted && status.migration.move != null) acted = migration.advance() instanceof Next.Acted;
    }

    private boolean isRenamed(Move.Part part) {
        return Volume.named(cluster, part.to)
                .filter(volume -> volume.label(Keys.MIGRATION).isEmpty()
                        && volume.spec().at("/claimRef/name").asText().equals(part.claim))
                .isPresent();
    }
}
