package io.steadyset.set;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Options;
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
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Snapshot.StorageClass;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.StatefulSetPolicy;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.set.plan.Mandate;
import io.steadyset.step.Cluster;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots, from the API server and never from a cache. No step acts on a stale view, and other people's objects are
 * never kept in memory. The price is about six reads for each reconcile.
 */
public record Observer(Cluster cluster) {
    public @Nullable LiveSet set(SetName name) {
        return cluster.get(Kind.STATEFUL_SET, name.namespace(), name.name())
                .map(LiveSet::new)
                .orElse(null);
    }

    /**
     * @param set read before this call, so that all else is at least as new
     * @param others further specs whose pods and claims matter, with the wanted one last
     */
    public Snapshot observe(Mandate mandate, @Nullable LiveSet set, List<SetSpec> others) {
        SetName resource = mandate.set();
        // The pods and claims of an absent set are found by the spec that it last had.
        Optional<SetSpec> present = set != null
                ? Optional.of(set.setSpec())
                : mandate.owner().map(owner -> owner.status().lastKnown).map(SetSpec::last);
        List<SetSpec> specs = Stream.concat(present.stream(), others.stream()).toList();
        if (specs.isEmpty())
            return new Snapshot(
                    resource.name(),
                    set,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    Map.of(),
                    services(mandate),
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
                services(mandate),
                strangers(resource, specs),
                templates(resource.namespace(), set, own.pods()),
                lacksAttributes(claimTemplates(specs), own.claims()) && !servesAttributesClasses());
    }

    /** A snapshot of the pods alone. */
    public Snapshot pods(SetName resource, @Nullable LiveSet set, List<SetSpec> specs) {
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

    public Snapshot podsAndClaims(SetName resource, @Nullable LiveSet set, List<SetSpec> specs) {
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
                .filter(other -> !other.equals(name) && cluster.seen(Kind.STATEFUL_SET, namespace, other))
                .flatMap(other -> cluster.get(Kind.STATEFUL_SET, namespace, other).stream())
                .map(LiveSet::new)
                .toList();

        return Snapshot.of(name, set, own.pods(), own.namesakes(), claims, rivals);
    }

    private static List<ClaimTemplate> claimTemplates(List<SetSpec> specs) {
        return specs.stream().flatMap(spec -> spec.claimTemplates().stream()).toList();
    }

    /** The StatefulSetChanges for the set of this name. */
    public List<StatefulSetChange> changesOf(SetName set) {
        return cluster.list(Kind.CHANGE, set.namespace(), "").stream()
                .map(StatefulSetChange::new)
                .filter(change -> change.setName().equals(set.name()))
                .toList();
    }

    /** All of a namespace's, whoever owns them. */
    public List<Stored> services(String namespace) {
        return cluster.findAll(Kind.SERVICE, namespace, "");
    }

    private List<String> strangers(SetName resource, List<SetSpec> specs) {
        Selector wanted = specs.get(specs.size() - 1).selector();
        if (wanted.equals(specs.get(0).selector())) return List.of();
        return cluster.list(Kind.POD, resource.namespace(), wanted.query()).stream()
                .map(Pod::new)
                // A pod that the live selector matches too is no fault of the new selector.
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
        cluster.list(kind, namespace, labels).forEach(object -> found.put(new Stored.Any(object).name(), object));
        found.keySet().removeIf(name -> !stems.contains(Ordinals.stem(name)));
        for (String stem : stems) {
            for (String name : cluster.namesSeen(kind, namespace, stem + "-")) {
                if (Ordinals.stem(name).equals(stem) && !found.containsKey(name))
                    cluster.get(kind, namespace, name).ifPresent(object -> found.put(name, object));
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
        return cluster.read("apis/storage.k8s.io").path("versions").findValuesAsText("groupVersion").stream()
                .anyMatch(version ->
                        cluster.read("apis/" + version).findValuesAsText("name").contains("volumeattributesclasses"));
    }

    public StorageClass storageClass(String name) {
        try {
            return cluster.get(Kind.STORAGE_CLASS, "", name)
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

    private List<Stored> services(Mandate mandate) {
        return mandate.owner().map(owner -> services(owner.resource())).orElse(List.of());
    }

    private List<Stored> services(SteadySet resource) {
        Map<String, Stored> found = new TreeMap<>();
        // A resource that is not stored yet owns none.
        if (!resource.uid().isEmpty())
            cluster.list(Kind.SERVICE, resource.namespace(), Keys.OWNER + "=" + resource.uid()).stream()
                    .map(Stored.Any::new)
                    .forEach(service -> found.put(service.name(), service));
        for (String name : resource.serviceNames()) {
            if (!found.containsKey(name))
                cluster.get(Kind.SERVICE, resource.namespace(), name)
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
                .flatMap(name -> cluster.get(Kind.REVISION, namespace, name).stream())
                .sorted(Comparator.comparingLong(
                        revision -> revision.path("revision").asLong()))
                .forEach(revision -> templates.put(
                        new Stored.Any(revision).name(),
                        Json.copy(revision.at("/data/spec/template")).without("$patch")));
        return templates;
    }

    public Snapshot pods(LiveSet set) {
        return pods(SetName.of(set), set, List.of(set.setSpec()));
    }

    public Snapshot podsAndClaims(LiveSet set) {
        return podsAndClaims(SetName.of(set), set, List.of(set.setSpec()));
    }

    public Optional<SteadySet> steadySet(SetName set) {
        return cluster.get(Kind.STEADY_SET, set.namespace(), set.name()).map(SteadySet::new);
    }

    /** All of a namespace's. */
    public List<StatefulSetPolicy> policies(String namespace) {
        return cluster.list(Kind.POLICY, namespace, "").stream()
                .map(StatefulSetPolicy::new)
                .toList();
    }

    /** The policy that has this set. Only a set with a policy's mark costs a request. */
    public Optional<StatefulSetPolicy> policy(@Nullable LiveSet set) {
        return set == null || set.annotation(Keys.POLICY).isEmpty()
                ? Optional.empty()
                : StatefulSetPolicy.of(set, policies(set.namespace()));
    }

    /** The options of the set's SteadySet or policy, or else the defaults. */
    public Options options(LiveSet set) {
        return (set.hasSteadySet()
                        ? steadySet(SetName.of(set))
                                .map(owner -> owner.readSpec().options())
                        : policy(set).map(policy -> policy.readSpec().options()))
                .orElse(Options.DEFAULT);
    }
}
