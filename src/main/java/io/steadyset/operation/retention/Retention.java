package io.steadyset.operation.retention;

import io.steadyset.api.Keys;
import io.steadyset.api.LastKnownSet;
import io.steadyset.api.Options;
import io.steadyset.api.Status;
import io.steadyset.dependent.Dependents;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Deletable;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Target;
import io.steadyset.operation.Journal;
import io.steadyset.operation.drain.Drain;
import io.steadyset.operation.drain.DrainMark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * The only place that deletes claims. One goes only if the policy says Delete, it is {@link Deletable} by that policy,
 * nothing mounts it, it is not marked to be kept, and, where there is a drain, it is marked as
 * drained.
 */
public record Retention(Api api, Journal journal) {
    private static final String UNDRAINED = "its pod stopped without being drained";

    /** Notes the set's ordinals and claim templates. They have to be stored before the set loses any. */
    public static void note(Status status, SetSpec spec) {
        List<List<Integer>> ranges =
                new ArrayList<>(status.lastKnown == null ? List.of() : status.lastKnown.ordinals());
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
        status.lastKnown = new LastKnownSet(
                Json.copy(spec.selector().json()),
                spec.claimNames().stream().sorted().toList(),
                ranges);
    }

    /**
     * Records on each claim that a pod of the set mounts which policies may delete it. That is when Kubernetes gives a claim
     * its owner reference, so a later edit of the policy reaches no claim that it would not reach there.
     *
     * @param stays whether an ordinal is still wanted
     * @return whether it wrote, after which the snapshot is outdated
     */
    public boolean noteMounts(Snapshot snapshot, LiveSet set, IntPredicate stays) {
        boolean wrote = false;
        Stored resource = journal.resource();
        List<String> deleting = Stream.of(Deletable.WHEN_DELETED, Deletable.WHEN_SCALED)
                .filter(new Options(resource.spec())::deletesClaims)
                .toList();
        for (Claim claim : snapshot.claimsOf(set.setSpec())) {
            List<String> before = Deletable.policies(resource, claim);
            Optional<Pod> pod = snapshot.podMounting(claim);
            // Evidence lapses with its policy, also on a claim that no pod mounts any more.
            List<String> policies = before.stream().filter(deleting::contains).toList();
            if (pod.filter(found -> found.ownedBy(set.uid())).isPresent()) policies = deleting;
            else if (pod.isEmpty() && set.setSpec().hasOrdinal(claim.ordinal()) && !stays.test(claim.ordinal()))
                policies = policies.stream()
                        .filter(policy -> !policy.equals(Deletable.WHEN_SCALED))
                        .toList();
            if (policies.equals(before) || claim.terminating()) continue;
            String text = Deletable.text(resource, claim, policies);
            try {
                Dependents.write(api, Target.annotation(Kind.CLAIM, claim, Keys.DELETABLE, text));
                wrote = true;
            } catch (ApiError e) {
                // Without its evidence the claim is kept, and nothing else has to wait. With outdated evidence it might
                // not be.
                if (!e.refusedOnItsMerits() || (!policies.containsAll(before) && !resource.terminating())) throw e;
                if (!resource.terminating()) journal.report(e.problem(SetSpec.RETENTION));
            }
        }
        return wrote;
    }

    /** Before any scale-up is written: a claim that will be used again is no longer drained. */
    public void clearDrainMarks(Snapshot snapshot, SetSpec target, List<Integer> leaving) {
        snapshot.claimsOf(target).stream()
                .filter(claim -> target.hasOrdinal(claim.ordinal()) && !leaving.contains(claim.ordinal()))
                .forEach(claim -> DrainMark.put(api, claim, ""));
    }

    /** A pod that has restarted since its drain may have taken new data, and so may one that the set is slow to stop. */
    public void voidOutdatedDrainMarks(Snapshot snapshot, SetSpec spec) {
        Stored resource = journal.resource();
        LiveSet set = snapshot.set();
        boolean lingers = !resource.terminating()
                && set != null
                && set.observed()
                && Drain.holdingUp(spec, snapshot, "").isPresent();
        for (Claim claim : snapshot.claimsOf(spec)) {
            if (DrainMark.isDrained(claim, resource)
                    && snapshot.podMounting(claim)
                            .filter(pod -> !DrainMark.drained(resource, pod).equals(DrainMark.of(claim))
                                    || (lingers && !pod.terminating() && !spec.hasOrdinal(pod.ordinal())))
                            .isPresent()) keep(claim, UNDRAINED);
        }
    }

    /** Applies whenScaled, to the ordinals that the set has had under this resource. Returns whether it deleted a claim. */
    public boolean afterScaling(Snapshot snapshot, SetSpec live, SetSpec target) {
        LastKnownSet lastKnown = journal.status().lastKnown;
        if (lastKnown == null || !new Options(journal.resource().spec()).deletesClaims("whenScaled")) return false;
        return !release(
                        snapshot.claimsOf(live).stream()
                                .filter(claim -> lastKnown.covered(claim.ordinal())
                                        && !live.hasOrdinal(claim.ordinal())
                                        && !target.hasOrdinal(claim.ordinal())
                                        && snapshot.podMounting(claim).isEmpty())
                                .toList(),
                        Deletable.WHEN_SCALED)
                .isEmpty();
    }

    /** Applies whenDeleted, once the set and its pods have gone. */
    public void afterDeletion(Snapshot snapshot, SetSpec last) {
        if (!new Options(journal.resource().spec()).deletesClaims("whenDeleted")) return;
        List<Claim> claims = snapshot.claimsOf(last);
        List<Claim> deleted = release(claims, Deletable.WHEN_DELETED);
        List<String> kept = claims.stream()
                .filter(claim -> !claim.terminating() && !deleted.contains(claim))
                .map(Claim::name)
                .toList();
        if (!kept.isEmpty())
            journal.warn(
                    "ClaimsKept",
                    Names.few(kept)
                            + " stay, because their pods were not drained, a pod still mounts them, or none of the set's did under this policy. Delete them by hand once their data is safe.");
    }

    private List<Claim> release(List<Claim> claims, String policy) {
        Stored resource = journal.resource();
        boolean needsDrain = new Options(resource.spec()).drain().isPresent();
        List<Claim> free = new ArrayList<>();
        for (Claim claim : claims) {
            if (claim.terminating() || DrainMark.of(claim).equals(DrainMark.KEEP)) continue;
            if (!Deletable.policies(resource, claim).contains(policy)) {
                if (policy.equals(Deletable.WHEN_SCALED))
                    keep(claim, "no pod of the set mounted this very claim while whenScaled was Delete");
            } else if (needsDrain && claim.bound() && !DrainMark.isDrained(claim, resource)) keep(claim, UNDRAINED);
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
            Dependents.write(api, Target.absent(Kind.CLAIM, claim));
            journal.announce(
                    "ClaimDeleted", "Deleted " + claim.name() + ", as persistentVolumeClaimRetentionPolicy says");
        }
        return free;
    }

    private void keep(Claim claim, String why) {
        DrainMark.put(api, claim, DrainMark.KEEP);
        journal.warn(
                "ClaimsKept", claim.name() + " stays, because " + why + ". Delete it by hand once its data is safe.");
    }
}
