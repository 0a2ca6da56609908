package io.steadyset.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.Cause;
import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.Reason;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.MovedOut;
import io.steadyset.model.Node;
import io.steadyset.model.Ownership;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Size;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.set.disruption.Outages;
import io.steadyset.set.disruption.StopOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which claims a migration has to move, in the order of their ordinals' turns, or why it cannot. */
public record MigrationPlan(List<Item> items, List<Change> changes, List<Problem> problems) {
    public static final MigrationPlan NONE = new MigrationPlan(List.of(), List.of(), List.of());

    /**
     * @param target the claim template, changed to what this claim is to get
     * @param previous the claim to go back to, for {@link MigrationSpec.Source#Previous}
     */
    public record Item(
            Claim claim, ClaimTemplate target, @Nullable Claim previous) {
        /** The class of the new volume. */
        String className() {
            return requireNonNullElse(target.storageClass(), requireNonNullElse(claim.storageClass(), ""));
        }
    }

    /** What the planner has to know in addition to the snapshot. */
    public interface Storage {
        Snapshot.StorageClass storageClass(String name);

        /** The claims of the volumes that were moved out of the set. */
        List<Claim> previous();

        /** A StorageClass or a PersistentVolume; empty if it may not be read. */
        Optional<Stored> find(Kind kind, String name);

        /** Empty if they may not be listed. */
        Optional<List<Node>> nodes();
    }

    public static MigrationPlan of(VolumeMigration request, Snapshot snapshot, Storage storage, Predicate<Pod> leader) {
        LiveSet set = requireNonNull(snapshot.set());
        SetSpec spec = set.setSpec();
        List<Problem> problems =
                new ArrayList<>(obstacle(request, set, snapshot).stream().toList());
        Optional<Placement> placement = Placement.of(request);
        placement
                .flatMap(wanted -> wanted.obstacle(
                        request,
                        snapshot.claimsOf(spec).stream().filter(claim -> request.covers(claim.ordinal())),
                        storage))
                .ifPresent(problems::add);
        List<Claim> earlier = request.source() == MigrationSpec.Source.Previous ? storage.previous() : List.of();
        List<Item> items = spec.claimTemplates().stream()
                .filter(template -> request.volume().orElse(template.name()).equals(template.name()))
                .flatMap(template -> snapshot.claimsOf(template, spec).stream()
                        .map(claim -> new Item(claim, request.targetFor(claim, template), latest(earlier, claim))))
                .filter(item -> !item.claim().terminating()
                        && request.covers(item.claim().ordinal()))
                .filter(item -> switch (request.source()) {
                    case Copy ->
                        placement
                                        .filter(wanted -> wanted.excludes(item.claim(), storage))
                                        .isPresent()
                                || ((placement.isEmpty() || request.readSpec().to() != null)
                                        && (differs(item.claim(), item.target(), storage)
                                                || request.size()
                                                        .filter(item.claim().size()::below)
                                                        .isPresent()));
                    case Empty -> true;
                    case Previous -> item.previous() != null;
                })
                .sorted(order(snapshot, leader))
                .toList();
        if (request.source() == MigrationSpec.Source.Previous)
            expected(request, spec)
                    .filter(ordinal ->
                            items.stream().noneMatch(item -> item.claim().ordinal() == ordinal))
                    .forEach(ordinal -> problems.add(Problem.of(
                            Reason.InvalidSpec,
                            "source",
                            "no volume that was moved out of " + set.name() + "-" + ordinal + " is left",
                            "Copy the present volume instead, or restore a backup.")));
        items.forEach(item -> obstacle(request, item, storage).ifPresent(problems::add));
        return new MigrationPlan(
                items,
                items.stream().map(item -> change(request, item, snapshot)).toList(),
                problems);
    }

    static Comparator<Item> order(Snapshot snapshot, Predicate<Pod> leader) {
        return StopOrder.of(
                (Item item) -> item.claim().ordinal(),
                item -> snapshot.podMounting(item.claim()),
                pod -> !pod.ready(),
                leader);
    }

    /** The changes, each with what its volume loses or keeps. That takes a read for each. */
    public List<Change> explained(VolumeMigration request, SetSpec spec, Storage storage) {
        return IntStream.range(0, items.size())
                .mapToObj(index -> {
                    Change change = changes.get(index);
                    List<String> notes = Stream.concat(
                                    Stream.ofNullable(change.detail()),
                                    CarryOver.notes(
                                            items.get(index),
                                            spec,
                                            request.source() == MigrationSpec.Source.Copy,
                                            storage)
                                            .stream())
                            .toList();
                    return notes.isEmpty() ? change : change.explained(String.join("; ", notes));
                })
                .toList();
    }

    /** In a way that only a new volume can mend. */
    public static boolean differs(Claim claim, ClaimTemplate template, Storage storage) {
        Size size = template.request();
        return !template.hasKindOf(claim)
                || (claim.capacity().below(size) && claim.resizeError().isPresent())
                || (size.below(claim.request()) && size.below(claim.capacity()))
                || claim.movesTo(size)
                || (claim.size().below(size)
                        && !storage.storageClass(requireNonNullElse(claim.storageClass(), ""))
                                .mayExpand());
    }

    /** A digest that is equal for two templates that ask for the same volume. */
    public static String wanted(ClaimTemplate template) {
        return Json.digest(List.of(
                template.request().amount().toBigInteger().toString(),
                String.valueOf(template.storageClass()),
                template.attributesClass(),
                template.accessModes()));
    }

    /** With a tenth to spare. */
    public static boolean fits(long bytes, ClaimTemplate template) {
        return !template.request().below(Size.of("" + (bytes + bytes / 10)));
    }

    /** Why this member may not get an empty volume now. */
    public static Optional<Problem> againstEmptying(Snapshot snapshot, int ordinal, Instant now) {
        return Outages.of(snapshot, now)
                .except(ordinal)
                .findFirst()
                .map(outage -> Problem.of(
                        Reason.InvalidSpec,
                        "source",
                        outage.pod() + " is not ready, so the data may be nowhere else",
                        "Start a new migration once it is."));
    }

    private static @Nullable Claim latest(List<Claim> earlier, Claim claim) {
        return earlier.stream()
                .filter(each -> each.annotation(Keys.PREVIOUS_OF).equals(claim.name()) && !each.terminating())
                .max(Comparator.comparing(each -> MovedOut.of(each).at()))
                .orElse(null);
    }

    private static Optional<Problem> obstacle(VolumeMigration request, LiveSet set, Snapshot snapshot) {
        SetSpec spec = set.setSpec();
        Optional<String> owner = Ownership.otherOwner(set);
        if (owner.isPresent() && !set.consents() && !request.readSpec().ownerPaused())
            return Optional.of(Problem.of(
                    Reason.NameConflict,
                    "statefulSetName",
                    "StatefulSet " + set.name() + " belongs to " + owner.get()
                            + ", which could replace its pods or claims meanwhile",
                    "Pause that owner, and create a VolumeMigration with ownerPaused: true."));
        if (!request.volume()
                .map(spec.claimNames()::contains)
                .orElse(!spec.claimNames().isEmpty()))
            return invalid(
                    "volume",
                    "the StatefulSet has no such claim template",
                    "It has " + new TreeSet<>(spec.claimNames()) + ".");
        if (request.size().isPresent()
                && request.volume().isEmpty()
                && spec.claimNames().size() > 1)
            return invalid(
                    "volume",
                    "to.size does not say which of " + new TreeSet<>(spec.claimNames()) + " it is for",
                    "Name the claim template in volume.");
        if (!request.job().labels().isEmpty()
                && spec.selector().matches(request.job().labels()))
            return invalid(
                    "job.labels",
                    "they match the StatefulSet's selector, so a Job's pod would count as a member",
                    "Leave one of them out.");
        if (request.source() == MigrationSpec.Source.Empty && spec.replicas() < 2)
            return invalid(
                    "source", "no other member has the data to fill an empty volume from", "Copy its volume instead.");
        Set<Integer> present =
                snapshot.claimsOf(spec).stream().map(Claim::ordinal).collect(Collectors.toSet());
        return expected(request, spec)
                .filter(ordinal -> !present.contains(ordinal))
                .findFirst()
                .flatMap(ordinal -> invalid(
                        "ordinals",
                        "the StatefulSet has no claim with the ordinal " + ordinal,
                        "Correct it, and start a new migration."));
    }

    private static Optional<Problem> obstacle(VolumeMigration request, Item item, Storage storage) {
        Claim claim = item.claim();
        if (claim.block() || item.target().block())
            return invalid(
                    "volume",
                    claim.name() + " is a block volume, which has no files to copy or compare",
                    "Use the workload's own backup and restore.");
        if (!claim.bound())
            return invalid(
                    "ordinals",
                    claim.name() + " has no volume to move",
                    "Delete it and its pod to get a new one, or leave its ordinal out.");
        Claim previous = item.previous();
        ClaimTemplate template = item.target();
        if (previous != null && !previous.bound())
            return invalid(
                    "source",
                    previous.name() + " has no volume, as after a restore that left its data out",
                    "Restore its data, or delete it to go back further.");
        // A claim that the StatefulSet controller makes in the swap
        // must bind to it, or the pod could start on an empty volume.
        if (previous != null
                && !(previous.accessModes().containsAll(template.accessModes())
                        && (template.attributesClass().isEmpty()
                                || previous.attributesClass().equals(template.attributesClass()))))
            return invalid(
                    template.field(),
                    "it asks for other access modes or attributes than " + previous.name() + " has",
                    "Put the template back first.");
        String className = requireNonNullElse(item.target().storageClass(), "");
        if (request.source() != MigrationSpec.Source.Previous
                && !className.isEmpty()
                && storage.storageClass(className) == Snapshot.StorageClass.MISSING)
            return Optional.of(Problem.of(
                    Reason.StorageClassNotFound,
                    item.target().field(),
                    "there is no StorageClass " + className,
                    "Create it, and start a new migration."));
        return previous != null
                ? Optional.empty()
                : storage.find(Kind.STORAGE_CLASS, item.className()).flatMap(MigrationPlan::secretByName);
    }

    /** The PersistentVolume would name, for good, a Secret of the incoming claim's name. */
    private static Optional<Problem> secretByName(Stored storageClass) {
        return Json.strings(storageClass.json().path("parameters")).entrySet().stream()
                .filter(parameter -> parameter.getKey().endsWith("-secret-name")
                        && parameter.getValue().contains("${pvc.name}"))
                .findFirst()
                .flatMap(parameter -> invalid(
                        "to",
                        "StorageClass " + storageClass.name() + " has ${pvc.name} in " + parameter.getKey()
                                + ", and a new volume is made under another claim's name",
                        "Move to a class whose Secret does not depend on the claim's name."));
    }

    /** The ordinals that were asked for, less those that a scale-down has taken since the first plan. */
    private static Stream<Integer> expected(VolumeMigration request, SetSpec spec) {
        return request.ordinals().stream().filter(ordinal -> spec.hasOrdinal(ordinal) || !request.planned());
    }

    private static Optional<Problem> invalid(String field, String cause, String remedy) {
        return Optional.of(Problem.of(Reason.InvalidSpec, field, cause, remedy));
    }

    private static Change change(VolumeMigration request, Item item, Snapshot snapshot) {
        Claim claim = item.claim();
        LiveSet set = requireNonNull(snapshot.set());
        String pod = set.name() + "-" + claim.ordinal();
        boolean stops =
                set.setSpec().hasOrdinal(claim.ordinal()) || snapshot.pod(pod).isPresent();
        Claim previous = item.previous();
        Change change = Change.of(claim.name(), Change.Method.Migrate, Cause.Other)
                .between(
                        describe(claim, claim),
                        describe(previous != null ? previous : item.target(), claim)
                                + Placement.of(request)
                                        .map(wanted -> ", " + wanted)
                                        .orElse(""))
                .restarting(stops ? List.of(pod) : List.of());
        if (previous != null)
            return change.explained("goes back to " + previous.name())
                    .awaiting("the pod no longer sees what it has written since "
                            + MovedOut.of(previous).at());
        if (request.source() == MigrationSpec.Source.Empty)
            return change.explained("a new, empty volume").awaiting("the pod starts with no data");
        if (stops && !request.readsLive(claim))
            change = change.explained(
                    (claim.shareable() ? "" : ClaimSpec.ONE_POD + ": ") + "all of it is copied with the pod stopped");
        else if (snapshot.pod(pod)
                .filter(found -> !found.revision().equals(set.updateRevision())
                        && set.setSpec().onDelete())
                .isPresent()) change = change.explained("the pod comes back on the newest pod template");
        String confirmed = request.annotation(Keys.CONFIRMED);
        if (!confirmed.isEmpty()
                && !confirmed.contains(wanted(request.appliedTo(
                        set.setSpec().claimTemplate(item.target().name()).orElseThrow()))))
            return change.awaiting("the claim template has changed since this was confirmed");
        return stops && !request.readSpec().allowRestarts()
                ? change.awaiting("it restarts pods, and allowRestarts is not set")
                : change;
    }

    private static String describe(ClaimSpec volume, Claim present) {
        String className = requireNonNullElse(volume.storageClass(), requireNonNullElse(present.storageClass(), ""));
        return (volume.request() + " " + className).strip()
                + (volume.accessModes().equals(Set.of("ReadWriteOnce"))
                        ? ""
                        : " " + String.join("+", volume.accessModes()));
    }
}
