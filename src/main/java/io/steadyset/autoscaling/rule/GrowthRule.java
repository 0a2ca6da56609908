package io.steadyset.autoscaling.rule;

import static java.util.Objects.requireNonNullElse;

import io.steadyset.api.GrowthCause;
import io.steadyset.api.Reason;
import io.steadyset.model.Autoscaled;
import io.steadyset.model.Problem;
import io.steadyset.model.Reading;
import io.steadyset.model.Size;
import io.steadyset.model.UsageTrace;
import io.steadyset.model.WatchedClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Decides about one claim. In doubt it does not grow.
 *
 * @param deadline how long a storage driver may take before the user is told
 */
public record GrowthRule(Policy policy, Duration deadline) {
    private static final String FIELD = "volumes";
    /** For a kubelet's first measurement of a new pod, and a scrape of it. */
    private static final Duration FIRST_READING = Duration.ofMinutes(3);
    /** A reading from before a crash may be far below what has filled the volume. */
    private static final Duration WHILE_CRASHING = Duration.ofMinutes(3);
    /** The volume goes on filling while its driver fails, so that is said well before the deadline. */
    private static final Duration ERROR_TOLERATED = Duration.ofSeconds(20);

    /** The smallest XFS keeps a fifth for itself. */
    private static final double LEAST_SHARE = 0.7;

    /** For a kubelet's next measurement, and for a driver to grow the volume. */
    private static final Duration REACTION = Duration.ofMinutes(3);

    public Judgement decide(Candidate candidate, Function<WatchedClaim, UsageTrace> traces, Instant now) {
        WatchedClaim claim = candidate.claim();
        UsageTrace usage = traces.apply(claim);
        long refill = candidate.refill().donors().stream()
                .mapToLong(donor -> traces.apply(donor).usedAt(claim.created()))
                .max()
                .orElse(0);
        WatchedClaim.Mount mount = claim.mount();
        if (mount == null) return Judgement.Waits.Fine;
        if (!candidate.storageClass().mayExpand()) return new Judgement.Stall(cannotExpand(candidate));
        if (claim.capacity().below(claim.request())) return requested(candidate, now);
        Size level = candidate.siblings().min(policy.maxSize());
        Reading reading = usage.freshAt(now).orElse(null);
        if (!usage.asked()) return Judgement.Waits.NotAsked;
        if (reading != null && reading.directoryFor(claim.size()))
            return unknown(
                    claim.name() + " reports the whole disk that it lies on",
                    "A volume that is a directory has no size to grow; leave it out.");
        if (claim.size().below(level)) return new Judgement.Grow(level, GrowthCause.NewMember);
        Judgement judgement = reading == null
                ? unmeasured(claim, mount, usage, now)
                : measured(candidate, usage, reading, refill, now);
        boolean silent = reading == null
                || !usage.listed()
                || reading.time().plus(WHILE_CRASHING).isBefore(now);
        boolean needsJob = usage.unverified() != null
                || (mount.crashing() && policy.grows() && claim.size().below(policy.maxSize()));
        return needsJob && silent && usage.failure() == null && !(judgement instanceof Judgement.Grow)
                ? Judgement.Waits.Probe
                : judgement;
    }

    public List<Judged> judge(List<Member> members, Function<WatchedClaim, UsageTrace> usage, Instant now) {
        return members.stream()
                .map(member -> {
                    UsageTrace trace = usage.apply(member.candidate().claim());
                    Judgement judgement = decide(member.candidate(), usage, now);
                    return new Judged(
                            member,
                            trace,
                            judgement,
                            member.candidate().claim().mount() != null
                                    && trace.lacksJobAt(now)
                                    && !policy.horizon().isZero()
                                    && hasRoom(member.candidate(), judgement));
                })
                .toList();
    }

    /** Whether the claim would grow if it had to. */
    public boolean hasRoom(Candidate candidate, Judgement judgement) {
        return policy.grows()
                && candidate.storageClass().mayExpand()
                && candidate.claim().size().below(policy.maxSize())
                && !(judgement instanceof Judgement.Stall || judgement instanceof Judgement.Lower);
    }

    private static Judgement unmeasured(WatchedClaim claim, WatchedClaim.Mount mount, UsageTrace usage, Instant now) {
        if (usage.failure() != null) return new Judgement.Stall(usage.failure());
        if (usage.last() == null && now.isBefore(mount.since().plus(FIRST_READING))) return Judgement.Waits.Measuring;
        return usage.last() == null
                ? unknown(
                        "no usage is reported for " + claim.name(),
                        "A kubelet reports none of a pod that crashes. Else check that its storage driver reports volume statistics, and that Prometheus, if it is the source, scrapes the kubelets.")
                : unknown(
                        "the usage of " + claim.name() + " was not measured within " + Reading.FRESH.toMinutes()
                                + " minutes of now",
                        "Check its node's kubelet and clock.");
    }

    /** @param refill what the members hold from which it may be getting its data */
    private Judgement measured(Candidate candidate, UsageTrace usage, Reading reading, long refill, Instant now) {
        WatchedClaim claim = candidate.claim();
        Autoscaled last = candidate.last();
        Instant resized = candidate.resizedAt();
        boolean outdated =
                resized != null && !reading.time().minus(reading.lag()).isAfter(resized);
        if (outdated || (last != null && reading.capacity() <= last.fileSystemBytes()))
            return growing(
                    candidate,
                    requireNonNullElse(resized, candidate.requestedAt())
                            .plus(deadline)
                            .plus(Reading.FRESH),
                    now);
        if (reading.capacity() < LEAST_SHARE * claim.capacity().amount().doubleValue())
            return unknown(
                    "the file system of " + claim.name() + " is far smaller than its " + claim.capacity(),
                    "Have it grown to its volume; some drivers do that only for a new pod.");
        boolean refillFits = candidate.refill().certain()
                && 100.0 * refill < (double) policy.usedPercent() * (reading.used() + reading.available());
        double secondsLeft = policy.horizon().isZero()
                ? Double.POSITIVE_INFINITY
                : Math.max(1, reading.available())
                        / FillRate.of(usage.points(), reading.available(), refillFits ? refill : 0).stream()
                                .mapToDouble(FillRate.Earned::bytesASecond)
                                .max()
                                .orElse(0);
        GrowthCause cause = reading.percent() >= policy.usedPercent()
                ? GrowthCause.Threshold
                : reading.inodesPercent() >= policy.usedPercent()
                        ? GrowthCause.Inodes
                        : secondsLeft <= policy.horizon().toSeconds() ? GrowthCause.Rate : null;
        if (cause == null) return Judgement.Waits.Fine;
        if (cause == GrowthCause.Inodes && last != null && reading.inodes() <= last.inodes())
            return new Judgement.Stall(Problem.of(
                    Reason.ExpansionNotSupported,
                    FIELD,
                    claim.name() + " is short of inodes, and its last growth added no inodes",
                    "Raise the file system's limit, or remove files."));
        if (!claim.size().below(policy.maxSize()))
            return new Judgement.Stall(Problem.of(
                    Reason.MaxSizeReached,
                    "maxSize",
                    claim.name()
                            + (cause == GrowthCause.Rate
                                    ? " will be full within the horizon at "
                                    : " is past usedPercent at ")
                            + claim.size(),
                    "Raise maxSize from " + policy.maxSize() + ", or free some space."));
        Pace pace = Pace.of(policy, candidate, now);
        Optional<Instant> spent = pace.spentUntil();
        if (spent.isPresent())
            return new Judgement.Stall(Problem.of(
                    Reason.GrowthLimitReached,
                    FIELD,
                    claim.name() + " has to grow, and its provider allows no further change before " + spent.get(),
                    "Free some space, or move it to a larger volume with kubectl steadyset migrate."));
        boolean nearlyFull =
                reading.fullness() >= (100 + policy.usedPercent()) / 2.0 || secondsLeft <= REACTION.toSeconds();
        if (last != null && !nearlyFull && now.isBefore(last.at().plus(pace.pause()))) return Judgement.Waits.Cooldown;
        Size least = policy.after(claim.size(), 1);
        double coming = policy.horizon().isZero()
                ? 0
                : FillRate.of(usage.points(), reading.available(), refill).stream()
                        .mapToDouble(rate -> rate.over(pace.toLast(), REACTION))
                        .max()
                        .orElse(0);
        Size lasting = policy.toHold(coming == 0 ? 0 : reading.used() + coming);
        return new Judgement.Grow(policy.after(claim.size(), pace.factor()).max(lasting), cause, least);
    }

    /** A backend that cannot give a whole step may have room for the smallest. */
    private Judgement requested(Candidate candidate, Instant now) {
        Judgement judgement = growing(candidate, candidate.requestedAt().plus(deadline), now);
        Autoscaled last = candidate.last();
        Candidate.Trouble trouble = candidate.trouble();
        if (!(judgement instanceof Judgement.Stall stall)
                || last == null
                || trouble == null
                || !trouble.ofSize()
                || !policy.grows()) return judgement;
        Size least = policy.after(last.from(), 1);
        return least.below(last.to()) && candidate.claim().capacity().below(least)
                ? new Judgement.Lower(least, stall.problem())
                : stall;
    }

    private static Judgement growing(Candidate candidate, Instant due, Instant now) {
        Candidate.Trouble trouble = candidate.trouble();
        if (now.isBefore(due)
                && (trouble == null || now.isBefore(candidate.requestedAt().plus(ERROR_TOLERATED))))
            return Judgement.Waits.Growing;
        return new Judgement.Stall(Problem.of(
                Reason.ExpansionStuck,
                FIELD,
                "the file system of " + candidate.claim().name() + " has not grown to "
                        + candidate.claim().request()
                        + (trouble == null ? "" : ", and its driver reports: " + trouble.message()),
                (trouble == null ? "See kubectl describe pvc; some drivers need a new pod." : trouble.remedy())
                        + " It grows no further meanwhile."));
    }

    public static Problem cannotExpand(Candidate candidate) {
        return Problem.of(
                Reason.ExpansionNotSupported,
                FIELD,
                (candidate.className().isEmpty()
                                ? "no StorageClass can"
                                : "StorageClass " + candidate.className() + " cannot")
                        + " expand " + candidate.claim().name(),
                "Set allowVolumeExpansion on the class, move it with kubectl steadyset migrate, or leave it out.");
    }

    private static Judgement unknown(String cause, String remedy) {
        return new Judgement.Stall(Problem.of(Reason.UsageUnknown, FIELD, cause, remedy));
    }
}
