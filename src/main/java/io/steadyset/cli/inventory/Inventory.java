package io.steadyset.cli.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Ownership;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says whose each claim is. It keeps only the fields that it needs, since it may be given those of a whole cluster. */
public final class Inventory {
    /** The manager under which the StatefulSet controller creates claims. */
    private static final Set<String> CONTROLLER = Set.of("kube-controller-manager", "k3s");

    private final Map<String, LiveSet> sets = new HashMap<>();
    /** These two by namespace and stem. */
    private final Map<String, List<Pod>> pods = new HashMap<>();

    private final Map<String, List<Claim>> claims = new HashMap<>();
    /** By namespace and claim. */
    private final Map<String, Pod> mounts = new HashMap<>();

    private final Set<String> madeByController = new HashSet<>();
    private final Set<String> applied = new HashSet<>();
    /** These two by namespace and set. */
    private final Map<String, String> owners = new HashMap<>();

    private final Set<String> moving = new HashSet<>();

    /** Adds a StatefulSet. SteadySets are added after all StatefulSets, and count only where their set is absent. */
    public void addSet(ObjectNode json) {
        LiveSet set = new LiveSet(json);
        if (!set.consents())
            Ownership.otherOwner(set).ifPresent(owner -> owners.putIfAbsent(key(set, set.name()), owner));
        json.withObject("/metadata").retain("name", "namespace");
        json.withObject("/spec").remove("template");
        sets.putIfAbsent(key(set, set.name()), set);
    }

    public void addPod(ObjectNode json) {
        Pod pod = new Pod(json);
        List<JsonNode> volumes = pod.spec()
                .path("volumes")
                .valueStream()
                .filter(volume -> volume.has("persistentVolumeClaim"))
                .toList();
        if (volumes.isEmpty() || pod.finished()) return;
        if (!pod.crashing()) json.remove("status");
        json.withObject("/metadata").retain("name", "namespace", "uid");
        json.withObject("/spec").retain("nodeName").set("volumes", Json.array(volumes.stream()));
        pods.computeIfAbsent(key(pod, Ordinals.stem(pod.name())), any -> new ArrayList<>())
                .add(pod);
        volumes.forEach(volume -> mounts.put(
                key(pod, volume.at("/persistentVolumeClaim/claimName").asText()), pod));
    }

    public void addClaim(ObjectNode json) {
        Claim claim = new Claim(json);
        if (claim.metadata()
                .path("managedFields")
                .valueStream()
                .anyMatch(entry -> CONTROLLER.contains(entry.path("manager").asText())
                        && entry.at("/fieldsV1/f:spec").has("f:accessModes"))) madeByController.add(claim.uid());
        if (Stream.of("kubectl.kubernetes.io/last-applied-configuration", "meta.helm.sh/release-name")
                .anyMatch(mark -> !claim.annotation(mark).isEmpty())) applied.add(claim.uid());
        json.withObject("/metadata").remove("managedFields");
        claims.computeIfAbsent(key(claim, Ordinals.stem(claim.name())), any -> new ArrayList<>())
                .add(claim);
    }

    public void addMigration(ObjectNode json) {
        VolumeMigration migration = new VolumeMigration(json);
        if (!migration.finished()) moving.add(key(migration, migration.setName()));
    }

    /** Whether a migration of its set has yet to end. */
    public boolean isMoving(Holding holding) {
        return moving.contains(key(holding.claim(), holding.set()));
    }

    /** Who would have to be paused before its set is changed. */
    public Optional<String> owner(Holding holding) {
        return Optional.ofNullable(owners.get(key(holding.claim(), holding.set())));
    }

    public boolean hasSet(String namespace, String name) {
        return sets.containsKey(namespace + "/" + name);
    }

    public List<Holding> holdings() {
        Map<String, Holding> found = new HashMap<>();
        for (LiveSet set : sets.values()) {
            for (ClaimTemplate template : set.setSpec().claimTemplates()) {
                String stem = template.name() + "-" + set.name();
                List<LiveSet> rivals = Ordinals.possibleSets(stem).stream()
                        .filter(other -> !other.equals(set.name()))
                        .flatMap(other -> Stream.ofNullable(sets.get(key(set, other))))
                        .toList();
                Snapshot snapshot = Snapshot.of(
                        set.name(),
                        set,
                        pods.getOrDefault(key(set, set.name()), List.of()),
                        List.of(),
                        claims.getOrDefault(key(set, stem), List.of()),
                        rivals);
                for (Claim claim : snapshot.claimsOf(template, set.setSpec())) {
                    Pod pod = mounts.get(key(claim, claim.name()));
                    boolean inUse = pod != null || set.setSpec().hasOrdinal(claim.ordinal());
                    found.put(
                            claim.uid(),
                            new Holding(
                                    claim,
                                    set.name(),
                                    inUse ? Holding.State.InUse : Holding.State.ScaledAway,
                                    template,
                                    pod,
                                    !inUse));
                }
            }
        }
        claims.values().stream()
                .flatMap(List::stream)
                .filter(claim -> !found.containsKey(claim.uid()))
                .forEach(claim -> unaccounted(claim).ifPresent(holding -> found.put(claim.uid(), holding)));
        return List.copyOf(found.values());
    }

    /** A name that ends in a number proves nothing, so only one that the StatefulSet controller has made is proposed for deletion. */
    private Optional<Holding> unaccounted(Claim claim) {
        Pod pod = mounts.get(key(claim, claim.name()));
        if (!claim.annotation(Keys.PREVIOUS_OF).isEmpty())
            return Optional.of(
                    new Holding(claim, claim.label(Keys.STATEFUL_SET), Holding.State.Previous, null, pod, pod == null));
        List<String> names = Ordinals.possibleSets(Ordinals.stem(claim.name()));
        boolean certain = madeByController.contains(claim.uid());
        if (names.isEmpty() || claim.controlled()) return Optional.empty();
        // The claim's set is absent, as in a recreate, or no longer has the claim template.
        if (pod != null)
            return names.stream()
                    .filter(name -> pod.name().equals(name + "-" + claim.ordinal()))
                    .findFirst()
                    .map(name -> new Holding(claim, name, Holding.State.InUse, null, pod, false));
        Optional<String> live =
                names.stream().filter(name -> hasSet(claim.namespace(), name)).findFirst();
        if (!certain && (live.isPresent() || claim.labels().isEmpty() || applied.contains(claim.uid())))
            return Optional.empty();
        boolean wanted = names.stream()
                .flatMap(name -> Stream.ofNullable(sets.get(key(claim, name))))
                .anyMatch(set -> set.setSpec().hasOrdinal(claim.ordinal())
                        && set.setSpec().claimNames().stream()
                                .anyMatch(template ->
                                        claim.name().equals(template + "-" + set.name() + "-" + claim.ordinal())));
        String set = live.or(() ->
                        names.stream().filter(claim.labels()::containsValue).findFirst())
                .orElse(names.get(0));
        return Optional.of(new Holding(
                claim, set, wanted ? Holding.State.InUse : Holding.State.Orphaned, null, null, certain && !wanted));
    }

    private static String key(Stored object, String name) {
        return object.namespace() + "/" + name;
    }
}
