package io.steadyset.retention;

import io.steadyset.api.Footprint;
import io.steadyset.api.Options;
import io.steadyset.api.Status;
import io.steadyset.cluster.Api;
import io.steadyset.cluster.Journal;
import io.steadyset.cluster.Kind;
import io.steadyset.plan.Claim;
import io.steadyset.plan.Json;
import io.steadyset.plan.LiveSet;
import io.steadyset.plan.Names;
import io.steadyset.plan.Ordinals;
import io.steadyset.plan.Pod;
import io.steadyset.plan.SetSpec;
import io.steadyset.plan.Snapshot;
import io.steadyset.plan.Stored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The only place that deletes claims. One goes only if the policy says Delete, it is surely ours,
 * nothing mounts it, it is not stamped to be kept, and, where there is a drain, it is stamped as
 * drained.
 */
public record Retention(Api api, Journal journal) {

    /** Notes the set's ordinals and claim templates. They have to be stored before the set loses any. */
    public static void note(Status status, SetSpec spec) {
        List<List<Integer>> ranges =
                new ArrayList<>(status.footprint == null ? List.of() : status.footprint.ordinals());
        if (spec.replicas() > 0) ranges.add(List.of(spec.firstOrdinal(), spec.firstOrdinal() + spec.replicas()));
        ranges.sort(Comparator.comparing(range -> range.get(0)));
        for (int at = ranges.size() - 1; at > 0; at--) {
            while (at < ranges.size()
                    && ranges.get(at).get(0) <= ranges.get(at - 1).get(1)) {
                ranges.set(
                        at - 1,
                        List.of(
                                ranges.get(at - 1).get(0),
                                Math.max(
                                        ranges.get(at - 1).get(1),
                                        ranges.remove(at).get(1))));
            }
        }
        status.footprint = new Footprint(
                Json.copy(spec.selector().json()),
                spec.claimNames().stream().sorted().toList(),
                ranges);
    }

    /** Before any scale-up is written: a claim that will be used again is no longer drained. */
    public void clearStamps(Snapshot snapshot, SetSpec target, List<Integer> leaving) {
        claims(snapshot, target).stream()
                .filter(claim -> target.hasOrdinal(claim.ordinal()) && !leaving.contains(claim.ordinal()))
                .forEach(claim -> Stamp.put(api, claim, ""));
    }

    /** A pod that has restarted since its drain may have taken new data, and so may one that the set is slow to stop. */
    public void voidOutdatedStamps(Snapshot snapshot, SetSpec spec) {
        Stored resource = journal.resource();
        LiveSet set = snapshot.set();
        boolean lingers = !resource.terminating()
                && set != null
                && set.observed()
                && Drain.holdingUp(spec, snapshot, "").isPresent();
        for (Claim claim : claims(snapshot, spec)) {
            if (Stamp.isDrained(claim, resource)
                    && snapshot.podMounting(claim)
                            .filter(pod -> !Stamp.drained(resource, pod).equals(Stamp.of(claim))
                                    || (lingers && !pod.terminating() && !spec.hasOrdinal(pod.ordinal())))
                            .isPresent()) keep(claim);
        }
    }

    /** Applies whenScaled, to the ordinals that the set has had under this resource. Returns whether it deleted a claim. */
    public boolean afterScaling(Snapshot snapshot, SetSpec live, SetSpec target) {
        Footprint footprint = journal.status().footprint;
        if (footprint == null || !new Options(journal.resource().spec()).deletesClaims("whenScaled")) return false;
        return !release(claims(snapshot, live).stream()
                        .filter(claim -> footprint.covered(claim.ordinal())
                                && !live.hasOrdinal(claim.ordinal())
                                && !target.hasOrdinal(claim.ordinal())
                                && snapshot.podMounting(claim).isEmpty())
                        .toList())
                .isEmpty();
    }

    /** Applies whenDeleted, once the set and its pods have gone. */
    void afterDeletion(Snapshot snapshot, SetSpec last) {
        if (!new Options(journal.resource().spec()).deletesClaims("whenDeleted")) return;
        List<Claim> claims = claims(snapshot, last);
        List<Claim> deleted = release(claims);
        List<String> kept = claims.stream()
                .filter(claim -> !claim.terminating() && !deleted.contains(claim))
                .map(Claim::name)
                .toList();
        if (!kept.isEmpty())
            journal.warn(
                    "ClaimsKept",
                    Names.few(kept)
                            + " stay, because their pods were not drained or a pod still mounts them. Delete them by hand once their data is safe.");
    }

    /** Stricter than for growing them: a name alone, such as a backup's data-db-20240101, is not enough. */
    List<Claim> claims(Snapshot snapshot, SetSpec spec) {
        Footprint footprint = journal.status().footprint;
        List<Claim> likely = snapshot.claimsOf(spec);
        return snapshot.claims().stream()
                .filter(claim -> {
                    String stem = Ordinals.stem(claim.name());
                    if (spec.claimNames().stream().noneMatch(template -> stem.equals(template + "-" + snapshot.name())))
                        return false;
                    boolean had = footprint != null && footprint.covered(claim.ordinal());
                    return likely.contains(claim)
                            ? had || spec.selector().labelled(claim)
                            : had && snapshot.rivalsFor(stem).findAny().isEmpty();
                })
                .toList();
    }

    private List<Claim> release(List<Claim> claims) {
        Stored resource = journal.resource();
        boolean needsDrain = new Options(resource.spec()).drain().isPresent();
        List<Claim> free = new ArrayList<>();
        for (Claim claim : claims) {
            if (claim.terminating() || Stamp.of(claim).equals(Stamp.KEEP)) continue;
            if (needsDrain && claim.bound() && !Stamp.isDrained(claim, resource)) keep(claim);
            else free.add(claim);
        }
        if (free.isEmpty()) return free;
        // Any pod may mount a claim, and one that is deleted in use goes when that pod does.
        List<Pod> pods = api.list(Kind.POD, resource.namespace(), "").stream()
                .map(Pod::new)
                .filter(pod -> !pod.finished())
                .toList();
        free.removeIf(claim -> pods.stream().anyMatch(pod -> pod.mounts(claim.name())));
        for (Claim claim : free) {
            api.delete(Kind.CLAIM, claim, "Background");
            journal.announce(
                    "ClaimDeleted", "Deleted " + claim.name() + ", as persistentVolumeClaimRetentionPolicy says");
        }
        return free;
    }

    private void keep(Claim claim) {
        Stamp.put(api, claim, Stamp.KEEP);
        journal.warn(
                "ClaimsKept",
                claim.name()
                        + " stays, because its pod stopped without being drained. Delete it by hand once its data is safe.");
    }
}
