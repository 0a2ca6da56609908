package io.steadyset.autoscaling.rule;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.GrowthCause;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.model.Autoscaled;
import io.steadyset.model.Problem;
import io.steadyset.model.Reading;
import io.steadyset.model.Size;
import io.steadyset.model.Snapshot;
import io.steadyset.model.UsageTrace;
import io.steadyset.model.WatchedClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Traces of usage, a reading a minute unless said otherwise, on a claim of 100Gi under the default policy. */
class GrowthRuleTest {
    private static final long GI = 1L << 30;
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Policy POLICY =
            new Policy(Size.of("500Gi"), 80, Duration.ofMinutes(30), 20, Duration.ofMinutes(10), true);
    private static final Judgement.Grow AT_THRESHOLD = new Judgement.Grow(Size.of("120Gi"), GrowthCause.Threshold);

    private Policy policy = POLICY;
    private String request = "100Gi";
    private String capacity = "100Gi";
    private long fileSystem = 100 * GI;
    private boolean mounted = true;
    private boolean crashing;
    private Instant resizedAt;
    private Autoscaled last;
    private Size siblings = Size.ZERO;
    private Snapshot.StorageClass storageClass = Snapshot.StorageClass.EXPANDS;
    private UsageTrace trace = UsageTrace.NOT_ASKED;
    private String provisioner = "";
    private UsageTrace donor;
    private boolean emptied;

    private WatchedClaim.Mount mount() {
        return mounted ? new WatchedClaim.Mount("node", START, crashing) : null;
    }

    private Judged judged(long second) {
        WatchedClaim claim = new WatchedClaim(
                "ns", "db", "data-db-0", "u", START, Size.of(request), Size.of(capacity), mount(), false);
        WatchedClaim sibling = new WatchedClaim("ns", "db", "data-db-1", "v", START, Size.ZERO, Size.ZERO, null, false);
        Candidate candidate = new Candidate(
                claim,
                "fast",
                storageClass,
                last == null ? START : last.at(),
                resizedAt,
                last,
                null,
                siblings,
                provisioner,
                new Candidate.Refill(donor == null ? List.of() : List.of(sibling), emptied));
        return new GrowthRule(policy, Duration.ofMinutes(3))
                .judge(
                        List.of(new Member(candidate, null, "data", null)),
                        asked -> asked.equals(claim) ? trace : donor,
                        START.plusSeconds(second))
                .get(0);
    }

    private Judgement at(long second) {
        return judged(second).judgement();
    }

    private Judgement read(long second, double gibibytes) {
        return read(second, "usedBytes: " + Math.min(fileSystem, (long) (gibibytes * GI)), Duration.ZERO);
    }

    private Judgement read(long second, String fields, Duration lag) {
        trace = trace.answered(Reading.of(
                        yaml("{capacityBytes: " + fileSystem + ", " + fields + "}"),
                        START.plusSeconds(second),
                        lag,
                        false)
                .orElse(null));
        return at(second);
    }

    /** The first minute at which it grows, and why. */
    private String firstGrowth(int minutes, java.util.function.IntToDoubleFunction gibibytes) {
        for (int minute = 0; minute <= minutes; minute++) {
            double used = gibibytes.applyAsDouble(minute);
            if (!Double.isNaN(used) && read(60L * minute, used) instanceof Judgement.Grow grow)
                return minute + " " + grow.cause();
        }
        return "never";
    }

    private static void assertStalls(Judgement judgement, Reason reason, String words) {
        assertThat(judgement).isInstanceOfSatisfying(Judgement.Stall.class, stall -> {
            assertThat(stall.problem().reason()).isEqualTo(reason);
            assertThat(stall.problem().message()).contains(words);
        });
    }

    @Test
    void noJobMeasuresAClaimWhosePodHasGone() {
        read(0, 99);
        trace = trace.unmeasured(START, START.plusSeconds(60));
        assertThat(judged(60).closely()).isTrue();
        mounted = false;
        assertThat(judged(60).closely()).isFalse();
    }

    @Test
    void aSlowSteadyWriterGrowsAtTheThreshold() {
        assertThat(firstGrowth(600, minute -> 30 + minute / 8.0)).isEqualTo("400 Threshold");
    }

    @Test
    void aFastSteadyWriterGrowsWhenItIsFullWithinTheHorizon() {
        // At minute 15 it has 40Gi, and the other 60 take 30 minutes.
        assertThat(firstGrowth(60, minute -> 10 + 2.0 * minute)).isEqualTo("15 Rate");
    }

    @Test
    void aRunawayAfterQuietHoursGrowsWithMostOfItsRoomLeft() {
        assertThat(firstGrowth(400, minute -> 20 + 5.0 * Math.max(0, minute - 300)))
                .isEqualTo("304 Rate");
    }

    @Test
    void aSmallVolumeThatFillsInUnderTwoMinutesGrowsInTime() {
        request = "512Mi";
        capacity = "512Mi";
        fileSystem = 448L << 20;
        assertThat(List.of(read(0, 30 / 1024.0), read(15, 90 / 1024.0))).containsOnly(Judgement.Waits.Fine);
        assertThat(read(30, 150 / 1024.0))
                .as("13 minutes at 4 MiB a second are 80%")
                .isEqualTo(new Judgement.Grow(Size.of("4Gi"), GrowthCause.Rate, Size.of("2Gi")));
    }

    @Test
    void burstsGrowItOnlyWhenOneTakesAQuarterOfWhatIsLeft() {
        // Each hour 10Gi arrive in two minutes, at a rate that would fill it in under twenty. The fifth leaves 40Gi.
        assertThat(firstGrowth(290, minute -> 10 + 10 * Math.floor(minute / 60.0) + 5 * Math.min(2, minute % 60)))
                .isEqualTo("242 Rate");
    }

    @Test
    void oneJumpGrowsNothing() {
        assertThat(firstGrowth(120, minute -> (minute < 30 ? 10 : 70) + minute / 100.0))
                .isEqualTo("never");
    }

    @Test
    void aBurstThatEndedDuringTheCooldownGrowsNothing() {
        last = new Autoscaled(Size.of("80Gi"), Size.of("100Gi"), GrowthCause.Rate, START, 80 * GI, 0, List.of());
        assertThat(firstGrowth(60, minute -> 10 + 10.0 * Math.min(minute, 5))).isEqualTo("never");
    }

    @Test
    void aCompactionsSawToothGrowsNothingOnceItHasShownAPeak() {
        // From 40Gi to 70Gi in ten minutes, for ten hours. The trace starts at a peak.
        assertThat(firstGrowth(600, minute -> 40 + 3.0 * ((minute + 10) % 11))).isEqualTo("never");
    }

    @Test
    void aSawToothWhosePeaksRiseGrowsAtTheThreshold() {
        assertThat(firstGrowth(600, minute -> 40 + 3.0 * ((minute + 10) % 11) + minute / 32.0))
                .isEqualTo("330 Threshold");
    }

    @Test
    void aRunawayPastTheEarlierPeakGrowsBeforeTheThreshold() {
        // At minute 105 it is 14Gi above the peak, which is not yet a quarter of the 66Gi that are left.

        assertThat(firstGrowth(200, minute -> minute < 99 ? 10 + (minute + 10) % 11 : 10 + 4.0 * (minute - 99)))
                .isEqualTo("106 Rate");
    }

    @Test
    void aSmallDropHoursAgoDoesNotHideARunaway() {
        assertThat(firstGrowth(400, minute -> (minute == 0 ? 20.001 : 20) + 5.0 * Math.max(0, minute - 300)))
                .isEqualTo("304 Rate");
    }

    @Test
    void aGrowthThatAddedNoInodesIsNotRepeated() {
        last = new Autoscaled(
                Size.of("80Gi"), Size.of("100Gi"), GrowthCause.Inodes, START, 80 * GI, 1_000_000, List.of());
        assertStalls(
                read(900, "usedBytes: 1, inodes: 1000000, inodesUsed: 900000", Duration.ZERO),
                Reason.ExpansionNotSupported,
                "added no inodes");
        assertThat(read(960, "usedBytes: 1, inodes: 1100000, inodesUsed: 900000", Duration.ZERO))
                .isInstanceOf(Judgement.Grow.class);
    }

    @Test
    void gapsDoNotHideASteadyRate() {
        assertThat(firstGrowth(60, minute -> minute % 8 < 6 && minute > 0 ? Double.NaN : 10 + 2.0 * minute))
                .isEqualTo("15 Rate");
    }

    @Test
    void whatArrivedDuringAGapIsNoRate() {
        assertThat(firstGrowth(90, minute -> minute < 10 ? 10 : minute < 30 ? Double.NaN : 70))
                .isEqualTo("never");
    }

    @Test
    void aHorizonOfZeroLeavesTheThreshold() {
        policy = new Policy(POLICY.maxSize(), 80, Duration.ZERO, 20, POLICY.cooldown(), true);
        assertThat(firstGrowth(60, minute -> 10 + 2.0 * minute)).isEqualTo("35 Threshold");
    }

    @Test
    void noiseWithNoTrendNeverGrowsAndTheTraceStaysSmall() {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            trace = UsageTrace.NOT_ASKED;
            assertThat(firstGrowth(500, minute -> 60 + 5 * random.nextDouble()))
                    .as("seed %d", seed)
                    .isEqualTo("never");
            assertThat(trace.points()).hasSizeBetween(20, 48);
        }
    }

    @Test
    void aStaleReadingGrowsNothing() {
        assertThat(read(0, 95)).isEqualTo(AT_THRESHOLD);
        assertStalls(at(301), Reason.UsageUnknown, "not measured within 5 minutes");
        assertStalls(at(-301), Reason.UsageUnknown, "clock");
    }

    @Test
    void missingUsageIsUnknownAndNotZero() {
        assertThat(at(0)).isEqualTo(Judgement.Waits.NotAsked);
        assertThat(read(60, "availableBytes: 0", Duration.ZERO)).isEqualTo(Judgement.Waits.Measuring);
        assertStalls(at(200), Reason.UsageUnknown, "no usage is reported for data-db-0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "inodes: 0, inodesFree: 0, inodesUsed: 0 | false",
                "inodes: 6553600, inodesFree: 0 | false",
                "inodes: 900, inodesFree: 0, inodesUsed: 900 | false",
                "availableBytes: 0 | false",
                "inodes: 6553600, inodesUsed: 5242879 | false",
                "inodes: 6553600, inodesUsed: 5242880 | true",
                "inodes: 6553600, inodesFree: 0, inodesUsed: 6553600 | true"
            })
    void aVolumeThatIsOnePercentFullGrowsOnlyForInodesThatAreReallyUsed(String fields, boolean grows) {
        assertThat(read(0, "usedBytes: " + GI + ", " + fields, Duration.ZERO))
                .isEqualTo(grows ? new Judgement.Grow(Size.of("120Gi"), GrowthCause.Inodes) : Judgement.Waits.Fine);
    }

    @Test
    void reservedBlocksCountAsUnavailable() {
        assertThat(read(0, "usedBytes: " + 76 * GI + ", availableBytes: " + 19 * GI, Duration.ZERO))
                .isEqualTo(AT_THRESHOLD);
    }

    @Test
    void usageFromBeforeAGrowthDoesNotGrowItTwice() {
        policy = new Policy(POLICY.maxSize(), 80, POLICY.horizon(), 20, Duration.ZERO, true);
        last = new Autoscaled(
                Size.of("100Gi"), Size.of("120Gi"), GrowthCause.Threshold, START, fileSystem, 0, List.of());
        request = "120Gi";
        assertThat(read(10, 99)).isEqualTo(Judgement.Waits.Growing);
        assertStalls(read(180, 99), Reason.ExpansionStuck, "has not grown to 120Gi");
        capacity = "120Gi";
        assertThat(read(200, 99)).isEqualTo(Judgement.Waits.Growing);
        assertStalls(read(480, 99), Reason.ExpansionStuck, "data-db-0");
        fileSystem = 120 * GI;
        assertThat(read(500, 99)).isEqualTo(new Judgement.Grow(Size.of("144Gi"), GrowthCause.Threshold));
    }

    @Test
    void norDoesUsageFromBeforeSomeoneElsesResizeThatPrometheusStillRepeats() {
        request = "110Gi";
        capacity = "110Gi";
        resizedAt = START.plusSeconds(60);
        assertThat(read(170, "usedBytes: " + 85 * GI, Duration.ofMinutes(2))).isEqualTo(Judgement.Waits.Growing);
        fileSystem = 110 * GI;
        assertThat(read(200, "usedBytes: " + 85 * GI, Duration.ofMinutes(2))).isEqualTo(Judgement.Waits.Fine);
    }

    @Test
    void waitsForTheCooldown() {
        last = new Autoscaled(Size.of("80Gi"), Size.of("100Gi"), GrowthCause.Threshold, START, 80 * GI, 0, List.of());
        assertThat(List.of(read(599, 85), at(600))).containsExactly(Judgement.Waits.Cooldown, AT_THRESHOLD);
    }

    @Test
    void aFileSystemOfAnotherSizeThanItsClaimIsLeftAlone() {
        fileSystem = 500 * GI;
        siblings = Size.of("200Gi");
        assertStalls(read(0, 490), Reason.UsageUnknown, "the whole disk");
        fileSystem = 50 * GI;
        siblings = Size.ZERO;
        assertStalls(read(60, 49), Reason.UsageUnknown, "far smaller");
    }

    @Test
    void aDirectoryOnANodeDiskOfTheClaimsSizeIsLeftAloneToo() {
        String disk = "time: '%s', capacityBytes: %d, usedBytes: %d, inodes: 1000".formatted(START, 100 * GI, 90 * GI);
        trace = trace.answered(Reading.inSummary(
                        yaml("{node: {fs: {%1$s}}, pods: [{volume: [{%1$s, pvcRef: {namespace: ns, name: c}}]}]}"
                                .formatted(disk)))
                .get("ns/c"));
        assertStalls(at(0), Reason.UsageUnknown, "the whole disk");
    }

    @ParameterizedTest
    @CsvSource({
        "512Mi, 20, 500Gi, 2Gi",
        "1Gi, 20, 500Gi, 2Gi",
        "11Gi, 20, 500Gi, 14Gi",
        "10G, 50, 500Gi, 14Gi",
        "100Gi, 20, 110G, 110G",
        "1Gi, 1000, 1500Mi, 1500Mi"
    })
    void theNewSizeIsWholeGibibytesUpToMaxSize(String from, int percent, String most, String to) {
        assertThat(new Policy(Size.of(most), 80, Duration.ZERO, percent, Duration.ZERO, true)
                        .after(Size.of(from), 1)
                        .text())
                .isEqualTo(to);
    }

    @Test
    void saysWhenItCannotGrow() {
        policy = new Policy(Size.of("90Gi"), 80, POLICY.horizon(), 20, POLICY.cooldown(), true);
        siblings = Size.of("200Gi");
        assertThat(read(0, 50)).isEqualTo(Judgement.Waits.Fine);
        assertStalls(read(60, 85), Reason.MaxSizeReached, "Raise maxSize from 90Gi");
        storageClass = Snapshot.StorageClass.FIXED;
        assertStalls(at(60), Reason.ExpansionNotSupported, "StorageClass fast cannot expand data-db-0");
    }

    @Test
    void aCrashingPodThatTheKubeletLeavesOutIsProbedUnlessItIsKnownToBeFull() {
        crashing = true;
        assertThat(read(0, 70)).isEqualTo(Judgement.Waits.Fine);
        trace = trace.answered(null);
        assertThat(at(15)).isEqualTo(Judgement.Waits.Probe);
        read(30, 100);
        trace = trace.answered(null);
        assertThat(at(45)).isEqualTo(AT_THRESHOLD);
        trace = trace.failed(Problem.of(Reason.UsageUnknown, "volumes", "no answer", ""));
        assertStalls(at(400), Reason.UsageUnknown, "no answer");
    }

    /** A steady writer, a poll every 15 s, and a driver that needs 20 s. Returns the seconds at which it grew. */
    private List<Long> neverFills(double mebibytesASecond, Duration time) {
        List<Long> growths = new ArrayList<>();
        for (long second = 0; second < time.toSeconds(); second += 15) {
            if (last != null
                    && !request.equals(capacity)
                    && START.plusSeconds(second - 20).isAfter(last.at())) {
                capacity = request;
                fileSystem = Size.of(capacity).bytes();
            }
            double used = mebibytesASecond * second / 1024;
            assertThat(used * GI)
                    .as("at %d s, after growths at %s", second, growths)
                    .isLessThan((double) fileSystem);
            if (!(read(second, used) instanceof Judgement.Grow grow)) continue;
            Instant now = START.plusSeconds(second);
            last = new Autoscaled(
                    Size.of(request),
                    grow.to(),
                    grow.cause(),
                    now,
                    fileSystem,
                    0,
                    last == null ? List.of() : last.inDayBefore(now));
            request = grow.to().text();
            growths.add(second);
        }
        return growths;
    }

    private void startAt(String size, String maxSize) {
        request = size;
        capacity = size;
        fileSystem = Size.of(size).bytes();
        policy = new Policy(Size.of(maxSize), 80, POLICY.horizon(), 20, POLICY.cooldown(), true);
    }

    @Test
    void eachStepOutlastsTheCooldownOfAFastWriter() {
        startAt("1Gi", "500Gi");
        List<Long> growths = neverFills(12, Duration.ofHours(2));
        assertThat(IntStream.range(1, growths.size()).mapToLong(at -> growths.get(at) - growths.get(at - 1)))
                .isNotEmpty()
                .allMatch(gap -> gap >= 600);
    }

    @ParameterizedTest
    @CsvSource({"1Gi, 12", "20Gi, 1", "100Gi, 5"})
    void aSteadyWriterNeedsNoFifthChangeOfAnEbsVolumeInADay(String size, double mebibytesASecond) {
        startAt(size, "16Ti");
        provisioner = "ebs.csi.aws.com";
        List<Long> growths = neverFills(mebibytesASecond, Duration.ofDays(3));
        assertThat(IntStream.range(4, growths.size()).mapToLong(at -> growths.get(at) - growths.get(at - 4)))
                .isNotEmpty()
                .allMatch(gap -> gap >= 86_400);
    }

    @Test
    void warnsWhenTheProvidersChangesAreSpent() {
        provisioner = "ebs.csi.aws.com";
        last = new Autoscaled(
                Size.of("80Gi"),
                Size.of("100Gi"),
                GrowthCause.Threshold,
                START,
                80 * GI,
                0,
                List.of(START.minusSeconds(300), START.minusSeconds(200), START.minusSeconds(100)));
        assertStalls(read(60, 85), Reason.GrowthLimitReached, "2030-01-01T23:55:00Z");
    }

    @Test
    void aNearlyFullVolumeEndsTheCooldown() {
        last = new Autoscaled(Size.of("80Gi"), Size.of("100Gi"), GrowthCause.Threshold, START, 80 * GI, 0, List.of());
        assertThat(read(60, 89)).isEqualTo(Judgement.Waits.Cooldown);
        assertThat(read(75, 90)).isEqualTo(AT_THRESHOLD);
    }

    @Test
    void warnsBeforeAVolumeAtMaxSizeIsFull() {
        startAt("1Gi", "1Gi");
        read(0, 0);
        read(15, 0.18);
        assertStalls(read(30, 0.36), Reason.MaxSizeReached, "will be full");
    }

    @ParameterizedTest
    @CsvSource({"60, true, never", "95, true, 4 Rate", "60, false, 4 Rate"})
    void aRefillThatFitsIsNoRateAndNoneSetsTheStep(int held, boolean certain, String first) {
        emptied = certain;
        donor = new UsageTrace(
                List.of(new UsageTrace.Point(START.getEpochSecond(), held * GI)), null, true, true, null, null, false);
        assertThat(firstGrowth(60, minute -> Math.min(60, 6.0 * minute))).isEqualTo(first);
        if (at(240) instanceof Judgement.Grow grow) assertThat(grow.to().text()).isEqualTo("120Gi");
    }

    @ParameterizedTest
    @CsvSource({"'', 6h, 0", "ebs.csi.aws.com, 10m, 1", "ebs.csi.aws.com, 10m, 2", "ebs.csi.aws.com, 10m, 3"})
    void aBurstOfTwoMinutesBuysMinutesAndNotHours(String driver, String cooldown, int grown) {
        policy = new Policy(Size.of("16Ti"), 80, POLICY.horizon(), 20, Options.duration(cooldown), true);
        provisioner = driver;
        Instant earlier = START.minus(Duration.ofHours(8));
        if (grown > 0)
            last = new Autoscaled(
                    Size.of("80Gi"),
                    Size.of("100Gi"),
                    GrowthCause.Threshold,
                    earlier,
                    80 * GI,
                    0,
                    Collections.nCopies(grown - 1, earlier));
        read(0, 50);
        read(60, 55);
        assertThat(read(120, 60))
                .isInstanceOfSatisfying(
                        Judgement.Grow.class,
                        grow -> assertThat(grow.to().bytes() / GI).isIn(169L, 180L, 260L));
    }
}
