package io.steadyset.migration.copy;

import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.model.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies one volume in passes, so that the last one takes as long as what has changed.
 *
 * <ol>
 *   <li>Note each file's version, and flush the source. From then on every write changes that version.
 *   <li>Remove from the target each file that is not proven equal, since rsync would trust its size and mtime.
 *   <li>Run rsync.
 *   <li>Compare each unproven file by content. It is proven for as long as both its versions stay.
 * </ol>
 *
 * The proofs wait on the target for the last pass, in which any difference is a failure.
 */
final class VolumeCopy {
    private static final String PROOFS = ".steadyset-proofs";
    private static final Set<String> LEFT_OUT = Set.of("lost+found", PROOFS);

    /** Elsewhere a ctime may be made up, come from another machine's clock, or miss a write through a memory map. */
    private static final Set<String> KEEP_CTIME = Set.of("ext3", "ext4", "xfs", "btrfs");

    /** Two writes within one tick of the clock leave the same ctime. */
    private static final Duration TICK = Duration.ofSeconds(1);

    private static final int MOST_PASSES = 6;

    private final Tree from;
    private final TargetMark mark;
    private Tree to;
    private final CopyReport.Volume report;
    private final Runnable advanced;
    private final Instant started = Instant.now();
    private final byte[] ours = new byte[256 << 10];
    private final byte[] theirs = new byte[ours.length];
    private Proofs proofs = new Proofs();

    VolumeCopy(Path from, TargetMark mark, CopyReport.Volume report, Runnable advanced) {
        this.from = new Tree(from, LEFT_OUT);
        this.mark = mark;
        this.to = new Tree(mark.volume(), LEFT_OUT);
        this.report = report;
        this.advanced = advanced;
    }

    void peek() throws IOException {
        report.inodesUsed = from.tops().size();
    }

    void measure() throws IOException {
        walkSource((path, entry) -> true);
        Utilities.Space used = Utilities.used(from.root());
        report.bytesUsed = used.bytes();
        report.inodesUsed = used.inodes();
    }

    /** The order has what the fullest member needs, which gets a volume just like this one. */
    void bulk(CopyOrder order) throws IOException {
        takeTarget(order);
        measure();
        report.foundNew = true;
        requireRoom(new Utilities.Space(order.bytes(), order.inodes()));
        proofs = Proofs.read(to.root().resolve(PROOFS));
        boolean repeats = keepsCtime();
        long before = Long.MAX_VALUE;
        for (int pass = 0; pass < MOST_PASSES; pass++) {
            long bytes = pass(true);
            Utilities.flush(to.root());
            if (!repeats) return;
            proofs.write(to.root().resolve(PROOFS));
            if (bytes == 0 || bytes > before / 2) return;
            before = bytes;
        }
    }

    /** The walk that begins each pass shows whether the target lies further down in the source. */
    private void takeTarget(CopyOrder order) throws IOException {
        mark.demand(order.evidence());
        mark.refuseIfIn(from.root());
        Set<String> leftOut = new HashSet<>(LEFT_OUT);
        leftOut.add(mark.name());
        mark.builtIn().stream()
                .filter(name -> !Files.exists(from.root().resolve(name), LinkOption.NOFOLLOW_LINKS))
                .forEach(leftOut::add);
        to = new Tree(to.root(), leftOut);
    }

    void sync(CopyOrder order) throws IOException {
        takeTarget(order);
        proofs = Proofs.read(to.root().resolve(PROOFS));
        if (to.tops().isEmpty()) {
            measure();
            requireRoom(new Utilities.Space(0, 0));
        }
        pass(false);
        Files.deleteIfExists(to.root().resolve(PROOFS));
        mark.remove();
        if ((int) Files.getAttribute(Path.of("/proc/self"), "unix:uid") == 0)
            Utilities.copyRoot(from.root(), to.root());
        Utilities.flush(to.root());
    }

    private boolean keepsCtime() throws IOException {
        return KEEP_CTIME.contains(Files.getFileStore(from.root()).type());
    }

    private void requireRoom(Utilities.Space largest) throws IOException {

        Utilities.Space free = Utilities.free(to.root());
        Utilities.Space there = Utilities.used(to.root());
        long bytes = Math.max(largest.bytes(), report.bytesUsed);
        long inodes = Math.max(largest.inodes(), report.inodesUsed);
        if (bytes + bytes / 10 > free.bytes() + there.bytes())
            throw new CopyFailure(
                    CopyReport.Fault.DoesNotFit,
                    Names.bytes(bytes) + " of data, and room for " + Names.bytes(free.bytes() + there.bytes()));
        if (free.inodes() >= 0 && inodes + inodes / 10 > free.inodes() + there.inodes())
            throw new CopyFailure(
                    CopyReport.Fault.DoesNotFit, inodes + " inodes, and room for " + (free.inodes() + there.inodes()));
    }

    /** Returns how many bytes it had to copy. */
    private long pass(boolean live) throws IOException {
        Set<UUID> settled = new HashSet<>();
        Instant recent = Instant.now().minus(TICK);
        AtomicLong total = new AtomicLong();
        walkSource((path, entry) -> {
            if (entry.regular()) total.addAndGet(entry.share());
            if (live && entry.regular() && entry.changed().isBefore(recent))
                settled.add(Proofs.digest(from.name(path), entry));
            return true;
        });
        Utilities.flush(from.root());
        long proven = removeUnproven(live, settled);
        report.bytesTotal = total.get();
        // The first half of the bar is the copy, and the second the comparison.
        long start = Math.max(report.bytesCopied, proven);
        Utilities.copy(from, to.root(), live, bytes -> reached(Math.max(start, proven + bytes / 2)));
        if (report.firstCopyMillis == 0)
            report.firstCopyMillis = Duration.between(started, Instant.now()).toMillis();
        long left = Math.max(0, total.get() - proven);
        compare(live, settled, bytes -> reached(Math.max(start, proven + (left + bytes) / 2)));
        reached(total.get());
        return left;
    }

    private void reached(long bytes) {
        report.bytesCopied = Math.min(bytes, report.bytesTotal);
        advanced.run();
    }

    /** Returns the size of what stays. */
    private long removeUnproven(boolean live, Set<UUID> settled) throws IOException {
        AtomicLong kept = new AtomicLong();
        to.walk((path, copy) -> {
            advanced.run();
            Entry original = from.at(path);
            boolean stays = original != null
                    && original.type() == copy.type()
                    && (copy.directory()
                            || (copy.regular()
                                    && isProven(path, original, copy, live, settled, looksEqual(original, copy))));
            if (!stays) Tree.remove(to.root().resolve(path));
            else if (copy.regular()) kept.addAndGet(copy.share());
            return stays;
        });
        return kept.get();
    }

    private void compare(boolean live, Set<UUID> settled, LongConsumer bytesSoFar) throws IOException {
        Proofs next = new Proofs();
        AtomicLong compared = new AtomicLong();
        walkSource((path, original) -> {
            Entry copy = to.at(path);
            String name = from.name(path);
            if (copy == null || copy.type() != original.type() || !(live || original.sameMetadata(copy))) {
                if (live) return false;
                throw new CopyFailure(CopyReport.Fault.Differs, name);
            }
            if (live
                    && (original.uid() != copy.uid() || original.gid() != copy.gid())
                    && original.changed().isBefore(started.minus(TICK)))
                throw new CopyFailure(CopyReport.Fault.NotPermitted, name);
            if (!live
                    && original.link()
                    && !Files.readSymbolicLink(from.root().resolve(path))
                            .equals(Files.readSymbolicLink(to.root().resolve(path))))
                throw new CopyFailure(CopyReport.Fault.Differs, name);
            if (!original.regular()) return true;
            if (isProven(path, original, copy, live, settled, bytes -> bytesSoFar.accept(compared.addAndGet(bytes))))
                next.digests().add(Proofs.digest(name, original, copy));
            else if (!live) throw new CopyFailure(CopyReport.Fault.Differs, name);
            return true;
        });
        proofs = next;
    }

    /** A file that looks equal is worth a comparison, which is cheaper than a copy and a comparison. */
    private @Nullable LongConsumer looksEqual(Entry original, Entry copy) {
        return original.links() == 1 && original.sameMetadata(copy) ? bytes -> advanced.run() : null;
    }

    /** @param read hears of the comparison's progress; null if none is to be made */
    private boolean isProven(
            Path path, Entry original, Entry copy, boolean live, Set<UUID> settled, @Nullable LongConsumer read)
            throws IOException {
        String name = from.name(path);
        UUID proof = Proofs.digest(name, original, copy);
        if (proofs.digests().contains(proof)) return true;
        return read != null
                && (!live || settled.contains(Proofs.digest(name, original)))
                && sameContent(path, live, read)
                && proofs.digests().add(proof);
    }

    /** In pieces, so that a file of a terabyte shows progress. */
    private boolean sameContent(Path path, boolean live, LongConsumer read) throws IOException {
        try (InputStream original = Files.newInputStream(from.root().resolve(path), LinkOption.NOFOLLOW_LINKS);
                InputStream copy = Files.newInputStream(to.root().resolve(path), LinkOption.NOFOLLOW_LINKS)) {
            while (true) {
                int length = original.readNBytes(ours, 0, ours.length);
                if (!Arrays.equals(ours, 0, length, theirs, 0, copy.readNBytes(theirs, 0, theirs.length))) return false;
                read.accept(length);
                if (length < ours.length) return true;
            }
        } catch (NoSuchFileException gone) {
            if (live) return false;
            throw gone;
        }
    }

    private void walkSource(Tree.Visitor visitor) throws IOException {
        if (!Files.isReadable(from.root())) throw new CopyFailure(CopyReport.Fault.Unreadable, "");
        from.walk((path, entry) -> {
            advanced.run();
            Path file = from.root().resolve(path);
            boolean readable = entry.directory()
                    ? Files.isReadable(file) && Files.isExecutable(file)
                    : !entry.regular() || Files.isReadable(file);
            if (!readable && entry.equals(from.at(path)))
                throw new CopyFailure(CopyReport.Fault.Unreadable, from.name(path));
            if (entry.directory()) mark.refuseIfIn(file);
            return visitor.visit(path, entry);
        });
    }
}
