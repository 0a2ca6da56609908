package io.steadyset.migration;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Move;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.MovedOut;
import io.steadyset.model.Size;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The three claims that a move creates. Only the one with the set's name ends in a number, so no set can take the others. */
public final class Claims {
    private static final List<String> STORAGES_OWN =
            List.of("pv.kubernetes.io/", "volume.kubernetes.io/", "volume.beta.kubernetes.io/");
    private static final List<String> DATA_SOURCE = List.of("dataSource", "dataSourceRef");

    private Claims() {}

    /** The claim for the new, empty volume. Apart from its data source, it is as the template says. */
    static ObjectNode incoming(Migration migration, String name, ClaimTemplate template, Claim old) {
        ObjectNode claim = blank(
                migration,
                name,
                Json.copy(template.json().path("spec")).remove(DATA_SOURCE).without("volumeName"));
        // The default class may be another one by now.
        if (template.storageClass() == null && old.storageClass() != null)
            claim.withObject("/spec").put("storageClassName", old.storageClass());

        claim.withObject("/metadata")
                .set("annotations", Json.copy(template.json().at("/metadata/annotations")));
        String className = requireNonNullElse(new Claim(claim).storageClass(), "");
        if (CarryOver.dropsSelector(template, className, migration.storage()))
            claim.withObject("/spec").remove("selector");
        // With Immediate binding no scheduler names a node, and the driver would pick any zone.
        Move move = migration.move();
        String node = move.nodes == null ? move.node : move.nodes.get(0);
        if (!node.isEmpty()
                && migration
                        .storage()
                        .find(Kind.STORAGE_CLASS, className)
                        .filter(found ->
                                found.json().path("volumeBindingMode").asText().equals("Immediate"))
                        .isPresent())
            claim.withObject("/metadata/annotations").put("volume.kubernetes.io/selected-node", node);
        claim.withObject("/metadata/labels")
                .put(Keys.STATEFUL_SET, migration.request().setName())
                .put(Keys.MIGRATION, migration.uid())
                .put(Keys.NO_BACKUP, "true");
        migration.request().decorate(claim.withObject("/metadata"));
        return claim;
    }

    /**
     * The old claim's name, labels and annotations, on the new volume. The evidence for deleting it names the old UID, and the
     * StatefulSet controller puts its own owner references back; with an outdated one the garbage collector would delete the claim.
     */
    static ObjectNode renamed(Migration migration, Claim old, Claim incoming, Optional<ClaimTemplate> template) {
        ObjectNode claim = bound(migration, old.name(), incoming);
        template.ifPresent(found -> DATA_SOURCE.forEach(field -> Json.put(
                claim.withObject("/spec"), field, found.json().path("spec").path(field))));
        ObjectNode metadata = claim.withObject("/metadata");
        metadata.set("labels", Json.tree(old.labels()));
        old.metadata().path("annotations").forEachEntry((key, value) -> {
            if (STORAGES_OWN.stream().noneMatch(key::startsWith)
                    && !Set.of(Keys.DELETABLE, Keys.MOVES_TO, Keys.EMPTIED).contains(key)
                    && (!key.equals(Keys.AUTOSCALED) || incoming.request().same(old.request())))
                metadata.withObject("/annotations").set(key, value);
        });
        // The template has not asked for this size, and must not undo it.
        Optional<Size> larger = template.map(ClaimTemplate::request).filter(incoming.request()::below);
        larger.ifPresent(size -> metadata.withObject("/annotations").put(Keys.MOVES_TO, size.text()));
        if (incoming.request().below(old.request()))
            metadata.withObject("/annotations")
                    .put(
                            Keys.SHRUNK_FROM,
                            Stream.concat(Stream.of(old.request()), larger.stream())
                                    .map(Size::text)
                                    .distinct()
                                    .collect(Collectors.joining(",")));
        if (migration.request().source() == MigrationSpec.Source.Empty)
            metadata.withObject("/annotations").put(Keys.EMPTIED, "true");
        Json.putUnlessEmpty(
                metadata,
                "ownerReferences",
                Json.array(old.owners().stream()
                        .filter(owner -> !Set.of("StatefulSet", "Pod")
                                .contains(owner.path("kind").asText()))));
        return claim;
    }

    /** No label and no owner of the workload's, so that nothing that cleans up after the workload takes it. */
    static ObjectNode previous(Migration migration, String name, Claim old, Volume volume) {
        Instant stopped = Optional.ofNullable(migration.move().stoppedAt)
                .map(Instant::parse)
                .orElse(migration.now());
        ObjectNode claim = bound(migration, name, old);
        migration.request().decorate(claim.withObject("/metadata"));
        claim.withObject("/metadata/labels")
                .put(Keys.STATEFUL_SET, migration.request().setName());
        claim.withObject("/metadata/annotations")
                .put(Keys.PREVIOUS_OF, old.name())
                .put(Keys.MOVED_OUT, new MovedOut(stopped, volume.uid()).text());
        return claim;
    }

    /** A request that was never met is not carried over. */
    private static ObjectNode bound(Migration migration, String name, Claim former) {
        ObjectNode spec = Json.copy(former.spec()).remove(DATA_SOURCE);
        if (former.capacity().below(former.request()))
            spec.withObject("/resources/requests")
                    .put("storage", former.capacity().text());
        ObjectNode claim = blank(migration, name, spec);
        former.metadata().path("annotations").forEachEntry((key, value) -> {
            if (key.startsWith("volume.") && STORAGES_OWN.stream().anyMatch(key::startsWith))
                claim.withObject("/metadata/annotations").set(key, value);
        });
        return claim;
    }

    private static ObjectNode blank(Migration migration, String name, ObjectNode spec) {
        ObjectNode claim = Json.object().put("apiVersion", "v1").put("kind", "PersistentVolumeClaim");
        claim.putObject("metadata").put("name", name).put("namespace", migration.namespace());
        return claim.set("spec", spec);
    }
}
