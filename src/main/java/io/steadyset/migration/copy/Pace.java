package io.steadyset.migration.copy;

import io.steadyset.api.CopyReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** How fast one volume's passes go. It holds them to the bandwidth, and tells from them how long the rest and the last pass will take. */
final class Pace {
    /** A file costs about as much as this many bytes, half of it after all contents are sent. */
    private static final long BYTES_PER_FILE = 64 << 10;
    /** A file that has changed so lately is expected to change again. */
    private static final Duration BUSY = Duration.ofSeconds(30);

    private final CopyReport.Volume report;
    private final long bandwidth;
    private final Runnable advanced;
    private final LongSupplier clock;
    private long nextRead;
    private long passBegan;
    private long nanosListing;
    /** The rate is taken from the first piece that is done, since getting ready for many files takes seconds. */
    private long firstDoneAt;

    private double firstWork;
    private long files;
    private long bytes;
    private long busyBytes;
    private long filesDone;
    private long bytesDone;
    private long bytesSent;
    private long nanosReading;
    private long nanosWaited;
    private long guessedAt;
    private double nanosGuessed;
    private int passes;
    private boolean last;
    /** From the first pass, which finds little in the page cache. Nor does the last one, since the volume is mounted anew. */
    private double coldNanosPerByte;

    /** @param bandwidth in bytes a second; 0 for no limit */
    Pace(CopyReport.Volume report, long bandwidth, Runnable advanced, LongSupplier clock) {
        this.report = report;
        this.bandwidth = bandwidth;
        this.advanced = advanced;
        this.clock = clock;
        this.nextRead = clock.getAsLong();
    }

    synchronized void beginPass(boolean isLast) {
        last = isLast;
        passBegan = clock.getAsLong();
        filesDone = 0;
        bytesDone = 0;
        bytesSent = 0;
        nanosReading = 0;
        nanosWaited = 0;
    }

    synchronized void listed() {
        nanosListing = clock.getAsLong() - passBegan;
    }

    synchronized void beginSending(List<Request.File> contents, long bytesInAll) {
        Instant lately = Instant.now().minus(BUSY);
        firstWork = 0;
        files = contents.size();
        bytes = contents.stream().mapToLong(file -> file.entry().size()).sum();
        busyBytes = contents.stream()
                .filter(file -> !file.entry().changedBefore(lately))
                .mapToLong(file -> file.entry().size())
                .sum();
        report.bytesTotal = bytesInAll;
    }

    /** @param hole whether it has cost the disk nothing, as far as its first block shows */
    void read(int length, long nanos, boolean hole) {
        long due;
        synchronized (this) {
            long now = clock.getAsLong();
            nanosReading += nanos;
            if (bandwidth == 0 || hole) return;
            // A short stall is made up for, and a long one gives no burst.
            nextRead = Math.max(nextRead, now - 100_000_000) + length * 1_000_000_000L / bandwidth;
            due = nextRead;
            nanosWaited += Math.max(0, due - now);
        }
        while (due > clock.getAsLong()) LockSupport.parkNanos(due - clock.getAsLong());
        advanced.run();
    }

    synchronized void done(long moreFiles, long moreBytes, long sent) {
        advanced.run();
        filesDone += moreFiles;
        bytesDone += moreBytes;
        bytesSent += sent;
        report.bytesWritten += sent;
        report.bytesCopied = Math.max(report.bytesCopied, report.bytesTotal - (bytes - bytesDone));
        double work = bytesDone + filesDone * BYTES_PER_FILE / 2.0;
        if (firstWork == 0) {
            firstDoneAt = clock.getAsLong();
            firstWork = work;
        }
        long elapsed = clock.getAsLong() - firstDoneAt;
        if (elapsed < TimeUnit.SECONDS.toNanos(2) || work == firstWork) return;
        double workLeft = bytes - bytesDone + (2 * files - filesDone) * BYTES_PER_FILE / 2.0;
        expect(elapsed * workLeft / (work - firstWork));
    }

    /** To be run for each of this many files, as it gets its metadata. Comparing that afterwards takes a third as long. */
    Runnable settingMetadata(int count) {
        long began = clock.getAsLong();
        AtomicLong first = new AtomicLong();
        AtomicInteger set = new AtomicInteger();
        return () -> {
            advanced.run();
            long now = clock.getAsLong();
            // rsync lists all files before it touches the first, and that time says nothing of its rate.
            first.compareAndSet(0, now);
            long setting = now - first.get();
            double share = Math.min(1, (double) set.incrementAndGet() / count);
            if (setting > TimeUnit.SECONDS.toNanos(1) && share > 0.05)
                expect((first.get() - began + setting / share) * 4 / 3 - (now - began));
        };
    }

    private synchronized void expect(double nanosOfThisPass) {
        double perByteRead = Math.max(nanosPerByteRead(), bandwidth == 0 ? 0 : 1e9 / bandwidth);
        // The first pass is followed by two more, as a rule, and a later one by one or none.
        double nextPasses = (last ? 0 : passes == 0 ? 2 : 0.5) * (busyBytes * perByteRead + nanosListing);
        guessedAt = clock.getAsLong();
        nanosGuessed = nanosOfThisPass + nextPasses;
        countDown();
    }

    /** Listing and flushing show no progress. It stops at half of the last guess, so that a copy that stands still is not said to be at its end. */
    synchronized void countDown() {
        if (nanosGuessed == 0) return;
        report.secondsLeft = 1
                + Math.round(Math.max(nanosGuessed / 2, nanosGuessed - (double) (clock.getAsLong() - guessedAt)) / 1e9);
    }

    private double nanosPerByteRead() {
        return (double) nanosReading / Workers.COUNT / Math.max(1, bytesDone);
    }

    /** Returns how many bytes differed. */
    synchronized long endPass() {
        if (passes++ == 0) coldNanosPerByte = nanosPerByteRead();
        long unthrottled = clock.getAsLong() - passBegan - nanosWaited / Workers.COUNT;
        report.lastPassMillis = 1 + Math.round(Math.max((double) unthrottled, bytes * coldNanosPerByte) / 1e6);
        report.bytesCopied = report.bytesTotal;
        report.secondsLeft = 0;
        nanosGuessed = 0;
        return bytesSent;
    }
}
