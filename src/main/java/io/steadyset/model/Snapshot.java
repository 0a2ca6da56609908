package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one reconcile saw it.
 *
 * @param pods those named after the set that are its own or that it would adopt, by ordinal
 * @param namesakes the other pods that are named after it, unless they are on their way out
 * @param claims those named after one of its claim templates, whoever they belong to
 * @param rivals other sets whose claim names overlap with ours
 * @param classes the storage classes that matter to this reconcile
 * @param services ours, and those that have a name we want
 * @param strangers pods of other workloads that the wanted selector matches, if it is a new one
 * @param revisions the pod templates of the pods' revisions, oldest first; read only where a pod is not on the set's newest
 * @param ignoresAttributes whether the cluster keeps a volumeAttributesClassName in a template, but drops it from a claim
 */
public record Snapshot(
        String name,
        @Nullable LiveSet set,
        List<Pod> pods,
        List<String> namesakes,
        List<Claim> claims,
        List<LiveSet> rivals,
        Map<String, StorageClass> classes,
        List<Stored> services,
        List<String> strangers,
        Map<String, JsonNode> revisions,
        boolean ignoresAttributes) {

    private static final Duration GROWTH_AWAITED = Duration.ofMinutes(3);

    public enum StorageClass {
        EXPANDS,
        FIXED,
        MISSING,
        UNREADABLE;

        /** Where the class cannot be read, the claim's patch tells. */
        public boolean mayExpand() {
            return this == EXPANDS || this == UNREADABLE;
        }
    }

    /** A snapshot with only what a step needs that makes no plan. */
    public static Snapshot of(
            String name,
            @Nullable LiveSet set,
            List<Pod> pods,
            List<String> namesakes,
            List<Claim> claims,
            List<LiveSet> rivals) {
        return new Snapshot(
                name, set, pods, namesakes, claims, rivals, Map.of(), List.of(), List.of(), Map.of(), false);
    }

    public Snapshot with(@Nullable LiveSet otherSet, List<Pod> otherPods) {
        return new Snapshot(
                name,
                otherSet,
                otherPods,
                namesakes,
                claims,
                rivals,
                classes,
                services,
                strangers,
                revisions,
                ignoresAttributes);
    }

    /** As it will be once a set that is missing has come back around its pods. */
    public Snapshot restoredAs(LiveSet target) {
        ObjectNode restored = target.json().deepCopy();
        revisions.keySet().forEach(newest -> restored.putObject("status").put("updateRevision", newest));
        return with(new LiveSet(restored), pods);
    }

    /** The namesakes that stand where this spec wants a pod. */
    public List<String> namesakesIn(SetSpec spec) {
        return namesakes.stream()
                .filter(pod -> spec.hasOrdinal(Ordinals.of(pod)))
                .toList();
    }

    public StorageClass storageClass(@Nullable String className) {
        return className == null || className.isEmpty()
                ? StorageClass.MISSING
                : classes.getOrDefault(className, StorageClass.UNREADABLE);
    }

    public Optional<Pod> pod(String podName) {
        return pods.stream().filter(pod -> pod.name().equals(podName)).findFirst();
    }

    /** Whether a migration is at work on this ordinal, so that its pod is to be left alone. */
    public boolean migrating(int ordinal) {
        return claims.stream().anyMatch(claim -> claim.migrating() && claim.ordinal() == ordinal)
                || stoppedForMove(ordinal);
    }

    /** Whether a migration has this ordinal's pod down. Until then its claims may still grow. */
    public boolean stoppedForMove(int ordinal) {
        return pod(name + "-" + ordinal).filter(Pod::keepsName).isPresent();
    }

    public Optional<Pod> podMounting(Claim claim) {
        return pod(name + "-" + claim.ordinal()).filter(pod -> pod.mounts(claim.name()));
    }

    /** With no set, the newest pod template that an earlier one left with its pods. */
    public @Nullable JsonNode orphanedTemplate() {
        return set == null && hasOrphans()
                ? revisions.values().stream().reduce((older, newer) -> newer).orElse(null)
                : null;
    }

    public boolean hasOrphans() {
        return standingPods().anyMatch(pod -> !pod.controlled());
    }

    /** Pods that are not on their way out. */
    public Stream<Pod> standingPods() {
        return pods.stream().filter(pod -> !pod.terminating());
    }

    /** The set's own pods that a scale-down is to take or is taking, highest ordinal first. */
    public List<Pod> surplus() {
        return pods.stream()
                .filter(pod -> set != null
                        && pod.ownedBy(set.uid())
                        && !set.setSpec().hasOrdinal(pod.ordinal())
                        && !pod.keepsName())
                .sorted(Comparator.comparingInt(Pod::ordinal).reversed())
                .toList();
    }

    /** A controller adopts no terminating pod, so those are not waited for. */
    public boolean ownsAllPods() {
        return set != null
                && standingPods()
                        .allMatch(pod -> pod.ownedBy(set.uid())
                                || !set.setSpec().selector().matches(pod.labels()));
    }

    /** The controller works from its cache: its count shows when that has the revision labels that we see. */
    public boolean revisionsAreCounted() {
        return set != null
                && set.observed()
                && set.count("updatedReplicas")
                        >= standingPods()
                                .filter(pod ->
                                        pod.ownedBy(set.uid()) && pod.revision().equals(set.updateRevision()))
                                .count();
    }

    /**
     * The set's claims of this template: the one rule for growing, labelling and deleting. A name is not enough, since a
     * backup may be called data-db-20240101. The ordinal must be one that the set has, or lie beside those with no gap and have the
     * selector's labels, as a scale-down leaves them; or the claim must bear its own evidence.
     */
    public List<Claim> claimsOf(ClaimTemplate template, SetSpec spec) {
        String stem = template.name() + "-" + name;
        List<Claim> named = claims.stream()
                .filter(claim -> Ordinals.stem(claim.name()).equals(stem))
                .toList();
        Set<Integer> present = named.stream().map(Claim::ordinal).collect(Collectors.toSet());
        int lowest = IntStream.iterate(spec.firstOrdinal(), at -> at - 1)
                .filter(at -> !present.contains(at - 1))
                .findFirst()
                .orElseThrow();
        int highest = IntStream.iterate(spec.lastOrdinal(), at -> at + 1)
                .filter(at -> !present.contains(at + 1))
                .findFirst()
                .orElseThrow();
        return named.stream()
                .filter(claim -> Deletable.names(name, claim)
                        || ((spec.hasOrdinal(claim.ordinal())
                                        || (claim.ordinal() >= lowest
                                                && claim.ordinal() <= highest
                                                && spec.selector().labelled(claim))
                                        || podMounting(claim).isPresent())
                                && surelyOurs(claim, stem, spec.selector())))
                .toList();
    }

    public List<Claim> claimsOf(SetSpec spec) {
        return spec.claimTemplates().stream()
                .flatMap(template -> claimsOf(template, spec).stream())
                .toList();
    }

    public Stream<LiveSet> rivalsFor(String claimStem) {
        return rivals.stream()
                .filter(rival -> rival.setSpec().claimTemplates().stream()
                        .anyMatch(template -> claimStem.equals(template.name() + "-" + rival.name())));
    }

    private boolean surelyOurs(Claim claim, String stem, Selector selector) {
        boolean labelled = selector.labelled(claim);
        if (rivalsFor(stem)
                .anyMatch(rival -> !labelled || rival.setSpec().selector().labelled(claim))) return false;
        return labelled
                || claim.labels().isEmpty()
                || podMounting(claim).isPresent()
                || Ordinals.possibleSets(stem).size() == 1;
    }

    /**
     * Whether a claim is between the two halves of its growth. A volume that is moved out then keeps a file system that
     * is smaller than its claim says. An edit of the template asks for the growth just before the set is recreated.
     */
    public boolean isGrowing(Claim claim, Instant now) {
        List<JsonNode> conditions =
                claim.status().path("conditions").valueStream().toList();
        return claim.capacity().below(claim.request())
                && podMounting(claim).isPresent()
                && conditions.stream()
                        .noneMatch(condition -> condition.path("type").asText().endsWith("Error"))
                && Stream.concat(
                                Stream.ofNullable(set).map(LiveSet::created),
                                conditions.stream()
                                        .flatMap(condition -> Stream.ofNullable(condition
                                                .path("lastTransitionTime")
                                                .textValue()))
                                        .map(Instant::parse))
                        .anyMatch(since -> now.isBefore(since.plus(GROWTH_AWAITED)));
    }

    public Optional<Stored> service(String serviceName) {
        return services.stream()
                .filter(service -> service.name().equals(serviceName))
                .findFirst();
    }
}
