package io.steadyset.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Snapshot.StorageClass;
import io.steadyset.model.Stored;
import io.steadyset.plan.ChangeRequest;
import io.steadyset.plan.ServicePlanner;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots, from the API server and never from a cache: no step acts on a stale view, and
 * objects that are not ours are never held in memory.
 */
public record Observer(Api api, Directory directory) {

    public @Nullable LiveSet set(Stored resource) {
        return api.get(Kind.STATEFUL_SET, resource.namespace(), resource.name())
                .map(LiveSet::new)
                .orElse(null);
    }

    /**
     * @param set read before this call, so that all else is at least as new
     * @param specs those whose pods and claims matter: the live one, and the one that is wanted
     */
    public Snapshot observe(Stored resource, @Nullable LiveSet set, List<SetSpec> specs) {
        if (specs.isEmpty())
            return new Snapshot(
                    resource.name(),
                    set,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    Map.of(),
                    services(resource),
                    List.of(),
                    Map.of(),
                    false);
        Snapshot own = podsAndClaims(resource, set, specs);
        return new Snapshot(
                own.name(),
                set,
                own.pods(),
                own.namesakes(),
                own.claims(),
                own.rivals(),
                classes(set, claimTemplates(specs), own.claims()),
                services(resource),
                strangers(resource, specs),
                templates(resource.namespace(), set, own.pods()),
                lacksAttributes(claimTemplates(specs), own.claims()) && !servesAttributesClasses());
    }

    /** A snapshot of the pods alone. */
    public Snapshot pods(Stored resource, @Nullable LiveSet set, List<SetSpec> specs) {
        String name = resource.name();
        Map<Boolean, List<Pod>> ours = numbered(
                        Kind.POD, resource.namespace(), specs.get(0).selector().query(), Set.of(name))
                .map(Pod::new)
                .sorted(Comparator.comparingInt(Pod::ordinal))
                .collect(Collectors.partitioningBy(pod -> (set != null && pod.ownedBy(set.uid()))
                        || (!controlledByAnother(pod, name)
                                && specs.stream()
                                        .anyMatch(spec -> spec.selector().matches(pod.labels())))));
        List<String> namesakes = ours.getOrDefault(false, List.of()).stream()
                .filter(pod -> !pod.terminating())
                .map(Pod::name)
                .toList();

        return Snapshot.of(name, set, ours.getOrDefault(true, List.of()), namesakes, List.of(), List.of());
    }

    public Snapshot podsAndClaims(Stored resource, @Nullable LiveSet set, List<SetSpec> specs) {
        String namespace = resource.namespace();
        String name = resource.name();
        Snapshot own = pods(resource, set, specs);
        Set<String> stems = claimTemplates(specs).stream()
                .map(template -> template.name() + "-" + name)
                .collect(Collectors.toSet());
        String labels = new Selector(Json.copy(specs.get(0).selector().json()).retain("matchLabels")).query();
        List<Claim> claims = numbered(Kind.CLAIM, namespace, labels, stems)
                .map(Claim::new)
                .sorted(Comparator.comparingInt(Claim::ordinal).thenComparing(Claim::name))
                .toList();

        List<LiveSet> rivals = stems.stream()
                .flatMap(stem -> Ordinals.possibleSets(stem).stream())
                .distinct()
                .filter(other -> !other.equals(name)
                        && directory
                                .startingWith(Kind.STATEFUL_SET, namespace, other)
                                .contains(other))
                .flatMap(other -> api.get(Kind.STATEFUL_SET, namespace, other).stream())
                .map(LiveSet::new)
                .toList();

        return Snapshot.of(name, set, own.pods(), own.namesakes(), claims, rivals);
    }

    private static List<ClaimTemplate> claimTemplates(List<SetSpec> specs) {
        return specs.stream().flatMap(spec -> spec.claimTemplates().stream()).toList();
    }

    /** The StatefulSetChanges for the set of this name. */
    public List<ChangeRequest> changesOf(Stored set) {
        try {
            return api.list(Kind.CHANGE, set.namespace(), "").stream()
                    .map(ChangeRequest::new)
                    .filter(change -> change.setName().equals(set.name()))
                    .toList();
        } catch (ApiError e) {
            // Their CRD may have gone first in an uninstall.
            if (e.code() == 404) return List.of();
            throw e;
        }
    }

    /** All of a namespace's, whoever owns them. */
    public List<Stored> services(String namespace) {
        return api.list(Kind.SERVICE, namespace, "").stream()
                .<Stored>map(Stored.Any::new)
                .toList();
    }

    private List<String> strangers(Stored resource, List<SetSpec> specs) {
        Selector wanted = specs.get(specs.size() - 1).selector();
        if (wanted.equals(specs.get(0).selector())) return List.of();
        return api.list(Kind.POD, resource.namespace(), wanted.query()).stream()
                .map(Pod::new)
                // One that the live selector matches too is no fault of the new one.
                .filter(pod -> !pod.finished() && !specs.get(0).selector().matches(pod.labels()))
                .map(Pod::name)
                .filter(pod -> !Ordinals.stem(pod).equals(resource.name()))
                .toList();
    }

    /** A pod may still refer to an earlier set of this name. */
    private static boolean controlledByAnother(Pod pod, String name) {
        return pod.controlled()
                && pod.owners().stream()
                        .noneMatch(owner -> owner.path("kind").asText().equals("StatefulSet")
                                && owner.path("name").asText().equals(name));
    }

    /** Objects named {@code <stem>-<ordinal>}: one list for those with the labels, then any others by name. */
    private Stream<ObjectNode> numbered(Kind kind, String namespace, String labels, Set<String> stems) {
        if (stems.isEmpty()) return Stream.empty();
        Map<String, ObjectNode> found = new HashMap<>();
        api.list(kind, namespace, labels).forEach(object -> found.put(new Stored.Any(object).name(), object));
        found.keySet().removeIf(name -> !stems.contains(Ordinals.stem(name)));
        for (String stem : stems) {
            for (String name : directory.startingWith(kind, namespace, stem + "-")) {
                if (Ordinals.stem(name).equals(stem) && !found.containsKey(name))
                    api.get(kind, namespace, name).ifPresent(object -> found.put(name, object));
            }
        }
        return found.values().stream();
    }

    /** The classes of claims that may have to grow, and those that the set does not use yet. */
    private Map<String, StorageClass> classes(
            @Nullable LiveSet set, List<ClaimTemplate> templates, List<Claim> claims) {
        Stream<ClaimSpec> growing = claims.stream()
                .filter(claim -> templates.stream()
                        .anyMatch(template -> claim.name().startsWith(template.name() + "-")
                                && claim.request().below(template.request())))
                .map(ClaimSpec.class::cast);
        Stream<ClaimSpec> fresh = templates.stream()
                .filter(template ->
                        set == null || !set.setSpec().claimTemplates().contains(template))
                .map(ClaimSpec.class::cast);
        return Stream.concat(growing, fresh)
                .map(claim -> requireNonNullElse(claim.storageClass(), ""))
                .filter(name -> !name.isEmpty())
                .distinct()
                .collect(Collectors.toMap(name -> name, this::storageClass));
    }

    private static boolean lacksAttributes(List<ClaimTemplate> templates, List<Claim> claims) {
        return templates.stream()
                .filter(template -> !template.attributesClass().isEmpty())
                .anyMatch(template -> claims.stream()
                        .anyMatch(claim -> claim.name().startsWith(template.name() + "-")
                                && !claim.attributesClass().equals(template.attributesClass())));
    }

    private boolean servesAttributesClasses() {
        return api.read("apis/storage.k8s.io").path("versions").findValuesAsText("groupVersion").stream()
                .anyMatch(version ->
                        api.read("apis/" + version).findValuesAsText("name").contains("volumeattributesclasses"));
    }

    public StorageClass storageClass(String name) {
        try {
            return api.get(Kind.STORAGE_CLASS, "", name)
                    .map(found ->
                            found.path("allowVolumeExpansion").asBoolean() ? StorageClass.EXPANDS : StorageClass.FIXED)
                    .orElse(StorageClass.MISSING);
        } catch (ApiError e) {
            // The dry run of each claim's patch then tells instead.
            if (e.code() == 403) return StorageClass.UNREADABLE;
            if (e.invalid()) return StorageClass.MISSING;
            throw e;
        }
    }

    private List<Stored> services(Stored resource) {
        Map<String, Stored> found = new TreeMap<>();
        // A resource that is not stored yet owns none.
        if (!resource.uid().isEmpty())
            api.list(Kind.SERVICE, resource.namespace(), Keys.OWNER + "=" + resource.uid()).stream()
                    .map(Stored.Any::new)
                    .forEach(service -> found.put(service.name(), service));
        for (String name : ServicePlanner.names(resource)) {
            if (!found.containsKey(name))
                api.get(Kind.SERVICE, resource.namespace(), name)
                        .ifPresent(service -> found.put(name, new Stored.Any(service)));
        }
        return List.copyOf(found.values());
    }

    private Map<String, JsonNode> templates(String namespace, @Nullable LiveSet set, List<Pod> pods) {
        Map<String, JsonNode> templates = new LinkedHashMap<>();
        List<String> names = pods.stream()
                .filter(pod -> !pod.terminating())
                .map(Pod::revision)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        if (set != null && names.equals(List.of(set.updateRevision()))) return templates;
        names.stream()
                .flatMap(name -> api.get(Kind.REVISION, namespace, name).stream())
                .sorted(Comparator.comparingLong(
                        revision -> revision.path("revision").asLong()))
                .forEach(revision -> templates.put(
                        new Stored.Any(revision).name(),
                        Json.copy(revision.at("/data/spec/template")).without("$patch")));
        return templates;
    }
}
