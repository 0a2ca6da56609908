package io.steadyset.set.recreation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.EventReason;
import io.steadyset.api.RecreationStatus.Dependent;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Names;
import io.steadyset.model.Ownership;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import io.steadyset.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Orphaning takes the owner from everything that a set owns, and the new set adopts only its pods, their claims and its revisions. */
record OwnedObjects(Cluster cluster, LiveSet set) {
    private static final List<Kind> KINDS =
            List.of(Kind.CONFIG_MAP, Kind.SERVICE, Kind.CLAIM, Kind.BUDGET, Kind.ACCOUNT, Kind.SECRET);

    List<Dependent> find(Snapshot snapshot, List<Stored> budgets) {
        List<Dependent> found = new ArrayList<>();
        for (Kind kind : KINDS) {
            candidates(kind, snapshot, budgets)
                    .forEach(object -> object.owners().stream()
                            .filter(owner -> owner.path("uid").asText().equals(set.uid()))
                            .forEach(owner -> found.add(new Dependent(kind.plural(), object.uid(), Json.copy(owner)))));
        }
        return found;
    }

    /** What has been read already is not listed again. */
    private List<? extends Stored> candidates(Kind kind, Snapshot snapshot, List<Stored> budgets) {
        if (kind == Kind.CLAIM)
            return snapshot.claims().stream()
                    .filter(claim -> snapshot.podMounting(claim).isEmpty())
                    .toList();
        if (kind == Kind.BUDGET) return budgets;
        if (kind == Kind.SERVICE
                && cluster.namesSeen(kind, set.namespace(), "").stream()
                        .allMatch(name -> snapshot.service(name).isPresent())) return snapshot.services();
        return cluster.metadataIfAllowed(kind, set.namespace());
    }

    /**
     * Only a controller makes a set the owner of another object. If such a controller is at work, the set may also own
     * objects that the operator may not read.
     */
    void warnOfUnseen(Step step, List<Dependent> found) {
        if (Ownership.otherOwner(set).isEmpty()
                && found.stream().allMatch(dependent -> dependent.resource().equals(Kind.CLAIM.plural()))) return;
        boolean secretsSeen =
                !cluster.metadataIfAllowed(Kind.SECRET, set.namespace()).isEmpty();
        step.announce(
                EventReason.OwnerUnchecked,
                "If the StatefulSet owns "
                        + (secretsSeen ? "" : "Secrets, which the operator may not list, or ")
                        + "kinds other than ConfigMaps, Services, claims, ServiceAccounts and PodDisruptionBudgets, those lose their owner in the recreate, and will outlive the set.");
    }

    /** Makes the set their owner again, and warns of those for which that is refused. */
    void adopt(Step step, List<Dependent> dependents) {
        List<Write> patches = new ArrayList<>();
        for (Kind kind : KINDS) {
            Map<String, ObjectNode> references = dependents.stream()
                    .filter(dependent -> dependent.resource().equals(kind.plural()))
                    .collect(Collectors.toMap(Dependent::uid, Dependent::reference, (first, second) -> first));
            if (references.isEmpty()) continue;
            for (Stored object : cluster.metadataIfAllowed(kind, set.namespace())) {
                ObjectNode reference = references.get(object.uid());
                if (reference == null || object.ownedBy(set.uid())) continue;
                ArrayNode owners = object.ownersWithout(
                                Set.of(reference.path("uid").asText()))
                        .add(reference.deepCopy().put("uid", set.uid()));
                patches.add(Write.metadataIfUnchanged(kind, object, "ownerReferences", owners));
            }
        }
        List<String> ownerless = new ArrayList<>();
        for (Write patch : patches) {
            try {
                step.write(patch);
            } catch (ApiError e) {
                if (!e.refused()) throw e;
                ownerless.add(patch.kind().plural() + "/" + patch.object().name());
            }
        }
        if (!ownerless.isEmpty())
            step.announce(
                    EventReason.OwnerLost,
                    Names.few(ownerless)
                            + " could not be given the new StatefulSet as their owner, and will outlive it.");
    }
}
