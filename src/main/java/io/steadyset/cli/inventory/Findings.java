package io.steadyset.cli.inventory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Names;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Pod;
import io.steadyset.model.Reading;
import io.steadyset.model.Size;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is wrong in an inventory, each with the command that mends it. A claim template gets at most one, since each command is for all its claims.
 *
 * @param outOfSpace whether a crashing pod has said that its disk is full
 * @param expands whether the class of that name can
 */
public record Findings(
        Inventory inventory,
        Function<Claim, Optional<Reading>> usage,
        Predicate<Pod> outOfSpace,
        Predicate<String> expands) {
    public static final int FULL_PERCENT = 80;
    /** A smaller saving is not worth a restart of each pod. */
    private static final long WORTH_A_MOVE = 8L << 30;

    public record Finding(String what, String command) {}

    /** In the order of the holdings, with the leftovers last. A set in the middle of a migration has none. */
    public List<Finding> among(List<Holding> all) {
        List<Holding> holdings =
                all.stream().filter(holding -> !inventory.isMoving(holding)).toList();
        Stream<Finding> ofTemplates = holdings.stream()
                .filter(holding -> holding.state() == Holding.State.InUse
                        && holding.template() != null
                        && holding.claim().bound())
                .collect(Collectors.groupingBy(
                        holding -> List.of(
                                holding.claim().namespace(),
                                holding.set(),
                                Ordinals.stem(holding.claim().name())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .flatMap(members -> ofTemplate(members)
                        .map(finding -> inventory
                                .owner(members.get(0))
                                .map(owner -> new Finding(
                                        finding.what() + ". The set belongs to " + owner
                                                + ", so change that, or pause it and run",
                                        finding.command() + " --owner-paused"))
                                .orElse(finding))
                        .stream());
        return Stream.concat(
                        ofTemplates,
                        holdings.stream()
                                .filter(holding ->
                                        holding.disposable() && !holding.claim().terminating())
                                .map(Findings::leftover))
                .toList();
    }

    /** In percent; -1 if unknown. */
    public double fullness(Holding holding) {
        Pod pod = holding.pod();
        return usage.apply(holding.claim())
                .map(Reading::fullness)
                .orElse(pod != null && outOfSpace.test(pod) ? 100.0 : -1.0);
    }

    private Optional<Finding> ofTemplate(List<Holding> members) {
        Holding first = members.get(0);
        ClaimTemplate template = requireNonNull(first.template());
        String target = " -n " + first.claim().namespace() + " " + first.set() + " --volume " + template.name();
        boolean inPlace = members.stream()
                .allMatch(member -> !member.otherKind()
                        && expands.test(requireNonNullElse(member.claim().storageClass(), "")));
        Function<Size, String> grow = size -> inPlace
                ? "kubectl steadyset resize" + target + " " + size
                : "kubectl steadyset migrate" + target + " --size " + size;
        Size largest = members.stream().map(member -> member.claim().request()).reduce(template.request(), Size::max);

        List<Holding> full = members.stream()
                .filter(member -> fullness(member) >= FULL_PERCENT
                        && !member.claim().capacity().below(member.claim().request()))
                .toList();
        if (!full.isEmpty()) {
            Size roomy = full.stream()
                    .map(member -> Size.gibibytes(member.claim().size().amount().multiply(new BigDecimal("1.5"))))
                    .reduce(template.request(), Size::max);
            List<Holding> measured = full.stream()
                    .filter(member -> usage.apply(member.claim()).isPresent())
                    .toList();
            return found(
                    measured.isEmpty() ? full : measured,
                    measured.isEmpty() ? "perhaps full: a crashing pod logs that no space is left" : "nearly full",
                    grow.apply(inPlace ? roomy : roomy.max(largest)));
        }
        List<Holding> otherKind = members.stream().filter(Holding::otherKind).toList();
        if (!otherKind.isEmpty())
            return found(
                    otherKind,
                    "not of the template's class or access mode",
                    "kubectl steadyset migrate" + target
                            + (largest.same(template.request()) ? "" : " --size " + largest));
        List<Holding> smaller = members.stream().filter(Holding::smaller).toList();
        if (!smaller.isEmpty())
            return found(smaller, "smaller than the template", grow.apply(inPlace ? template.request() : largest));

        Optional<Size> enough = enough(members);
        List<Holding> larger = members.stream().filter(Holding::larger).toList();
        if (!larger.isEmpty())
            return enough.filter(size -> !template.request().below(size)).isPresent()
                    ? found(
                            larger,
                            "larger than the template, which has room for the data",
                            "kubectl steadyset migrate" + target)
                    : found(larger, "larger than the template, so a new member would get less", grow.apply(largest));
        return enough.filter(size -> members.stream()
                        .map(member -> member.claim().capacity().bytes())
                        .allMatch(has -> has >= 2 * size.bytes() && has - size.bytes() >= WORTH_A_MOVE))
                .flatMap(size -> found(
                        members,
                        "mostly empty; a move restarts each pod once",
                        "kubectl steadyset migrate" + target + " --size " + size));
    }

    /** Twice the use of the fullest, by bytes or inodes; empty unless that of all is known. */
    private Optional<Size> enough(List<Holding> members) {
        List<Long> used = members.stream()
                .flatMap(member -> usage.apply(member.claim()).stream())
                .map(reading -> Math.max(reading.used(), (long) (reading.capacity() * reading.inodesPercent() / 100)))
                .toList();
        return used.size() < members.size()
                ? Optional.empty()
                : Optional.of(Size.gibibytes(BigDecimal.valueOf(Math.max(1, 2 * Collections.max(used)))));
    }

    private static Optional<Finding> found(List<Holding> which, String what, String command) {
        return Optional.of(new Finding(
                Names.few(which.stream().map(holding -> holding.claim().name()).toList())
                        + (which.size() == 1 ? " is " : " are ")
                        + what,
                command));
    }

    private static Finding leftover(Holding holding) {
        Claim claim = holding.claim();
        return new Finding(
                claim.name()
                        + switch (holding.state()) {
                            case ScaledAway -> " was left by a scale-down, and a scale-up would use it again";
                            case Previous -> " is the volume from before a migration, and the way back";
                            default -> " belongs to no StatefulSet now, and a new one of its name would use it again";
                        }
                        + ". If its data is not needed",
                "kubectl delete pvc -n " + claim.namespace() + " " + claim.name());
    }
}
