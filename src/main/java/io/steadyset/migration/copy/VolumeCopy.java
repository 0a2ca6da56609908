package io.steadyset.migration.copy;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.model.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The side of the old volume. It copies in passes, so that the last one takes as long as what has changed.
 *
 * <ol>
 *   <li>Find the {@link Changes}, with each file's version, and flush the source. From then on every write changes that version.
 *   <li>Have the {@link Layout} arranged, and send the {@link Contents} that differ.
 *   <li>Have {@link Rsync} set the metadata, and compare that.
 * </ol>
 *
 * Each file is then among the {@link Proofs}, unless it was being written. In the last pass, any difference is a failure.
 */
final class VolumeCopy {
    /** Elsewhere a ctime may be made up, come from another machine's clock, or miss a write through a memory map. */
    private static final Set<String> KEEP_CTIME = Set.of("ext3", "ext4", "xfs", "btrfs");
    /** Two writes within one tick of the clock leave the same ctime. */
    private static final Duration TICK = Duration.ofSeconds(1);
    /** So little is written in no time, and another pass would gain nothing. */
    private static final long FEW_BYTES = 4 << 20;

    private static final int MOST_PASSES = 6;

    private final Tree from;
    private final Destination to;
    private final CopyOrder order;
    private final CopyReport.Volume report;
    private final Workers workers;
    private final Runnable advanced;
    private List<String> leftAlone = List.of();
    private volatile Runnable countdown = () -> {};

    VolumeCopy(
            Path from, Destination to, CopyOrder order, CopyReport.Volume report, Workers workers, Runnable advanced) {
        this.from = new Tree(from, Set.of("lost+found", Receiver.WORK));
        this.to = to;
        this.order = order;
        this.report = report;
        this.workers = workers;
        this.advanced = advanced;
    }

    /** Brings the report's time left up to date. Any thread may call it. */
    void countDown() {
        countdown.run();
    }

    private Pace pace(long bandwidth) {
        Pace pace = new Pace(report, bandwidth, advanced, System::nanoTime);
        countdown = pace::countDown;
        return pace;
    }

    void peek() throws IOException {
        report.inodesUsed = from.children("").size();
    }

    void measure() throws IOException {
        requireReadableRoot();
        from.walk(workers, this::check);
        count();
    }

    private void count() throws IOException {
        Utilities.Space used = Utilities.used(from.root());
        report.bytesUsed = used.bytes();
        report.inodesUsed = used.inodes();
    }

    /** For an old volume that cannot be mounted yet. The order has what is known of it. */
    void provision() throws IOException {
        to.ask(new Request.Take());
        if (order.bytes() == 0) return;
        report.foundNew = true;
        requireRoom(new Utilities.Space(order.bytes(), order.inodes()));
    }

    /** The order has what the fullest member needs, which gets a volume just like this one. */
    void bulk(long bandwidth) throws IOException {
        Instant started = Instant.now();
        takeTarget();
        measure();
        report.foundNew = true;
        requireRoom(new Utilities.Space(order.bytes(), order.inodes()));
        Pace pace = pace(bandwidth);
        long before = pass(pace, true);
        report.firstCopyMillis = Duration.between(started, Instant.now()).toMillis();
        // The second pass is the first that is like the last one, and so tells how long that takes.
        for (int pass = 1; pass < MOST_PASSES; pass++) {
            long bytes = pass(pace, true);
            if (bytes < FEW_BYTES || bytes > before / 2) break;
            before = bytes;
        }
        count();
        requireRoom(new Utilities.Space(0, 0));
    }

    void sync() throws IOException {
        if (!takeTarget()) {
            count();
            requireRoom(new Utilities.Space(0, 0));
        }
        pass(pace(0), false);
        to.ask(new Request.Leave());
        if (Utilities.ownUser() == 0) to.rsync(Rsync.ofRoot(from.root()));
        to.ask(new Request.Flush());
    }

    /** Each pass shows whether the new volume lies further down in the old one. Returns whether there has been a pass. */
    private boolean takeTarget() throws IOException {
        Request.Answer taken = to.ask(new Request.Take());
        requireReadableRoot();
        refuseIfTarget("");
        leftAlone = taken.names().stream()
                .filter(name -> !Files.exists(from.path(name), LinkOption.NOFOLLOW_LINKS))
                .toList();
        return taken.bytes().length > 0;
    }

    private void requireRoom(Utilities.Space largest) throws IOException {
        Utilities.Space room = requireNonNull(to.ask(new Request.Room()).space());
        long bytes = Math.max(largest.bytes(), report.bytesUsed);
        long inodes = Math.max(largest.inodes(), report.inodesUsed);
        if (bytes + bytes / 10 > room.bytes())
            throw new CopyFailure(
                    CopyReport.Fault.DoesNotFit,
                    Names.bytes(bytes) + " of data, and room for " + Names.bytes(room.bytes()));
        if (room.inodes() >= 0 && inodes + inodes / 10 > room.inodes())
            throw new CopyFailure(CopyReport.Fault.DoesNotFit, inodes + " inodes, and room for " + room.inodes());
    }

    /** Returns how many bytes differed. */
    private long pass(Pace pace, boolean live) throws IOException {
        pace.beginPass(!live);
        Instant recent = Instant.now().minus(TICK);
        Changes changes = Changes.find(from, to, leftAlone, workers, advanced, this::check);
        List<Request.File> files = changes.files();
        pace.listed();
        if (live) Utilities.flush(from.root());
        Set<String> fixed =
                Set.copyOf(to.ask(new Request.Arrange(files, changes.gone())).names());
        List<Request.File> contents = Contents.among(files);
        pace.beginSending(contents, changes.bytesInAll());
        new Contents(from, to, new Sums(order.token()), pace, live).send(contents, workers);

        // rsync would copy the rest of a file that has grown since, past the bandwidth and without sums.
        Set<String> written = live ? changedSince(files) : Set.of();
        List<String> names = files.stream()
                .map(Request.File::name)
                .filter(name -> !fixed.contains(name) && !written.contains(name))
                .toList();
        boolean clean = names.isEmpty()
                || to.rsync(Rsync.ofFiles(from.root(), names, live, pace.settingMetadata(names.size())));
        boolean trusted = live
                && clean
                && KEEP_CTIME.contains(Files.getFileStore(from.root()).type());
        List<String> unsettled = !live
                ? List.of()
                : files.stream()
                        .filter(file -> !trusted
                                || written.contains(file.name())
                                || !file.entry().changedBefore(recent))
                        .map(Request.File::name)
                        .toList();
        List<String> differing = to.ask(new Request.Prove(unsettled, !live)).names();
        if (!live) {
            Optional<String> wrong = Stream.concat(differing.stream(), changedSince(files).stream())
                    .findFirst();
            if (wrong.isPresent()) throw new CopyFailure(CopyReport.Fault.Differs, Tree.encoded(wrong.get()));
        }
        return pace.endPass();
    }

    private Set<String> changedSince(List<Request.File> files) throws IOException {
        Set<String> changed = ConcurrentHashMap.newKeySet();
        workers.forEach(files, file -> {
            if (!file.entry().equals(from.at(file.name()))) changed.add(file.name());
        });
        return changed;
    }

    private void requireReadableRoot() {
        if (!Files.isReadable(from.root())) throw new CopyFailure(CopyReport.Fault.Unreadable, "");
    }

    private void check(String name, Entry entry) throws IOException {
        advanced.run();
        Path file = from.path(name);
        boolean readable = entry.directory()
                ? Files.isReadable(file) && Files.isExecutable(file)
                : !entry.regular() || Files.isReadable(file);
        if (!readable && entry.equals(from.at(name)))
            throw new CopyFailure(CopyReport.Fault.Unreadable, Tree.encoded(name));
        if (entry.directory()) refuseIfTarget(name);
    }

    /** Asks for the mark by name, since an NFS client may list a folder from its cache. */
    private void refuseIfTarget(String directory) throws IOException {
        if (order.token().isEmpty()
                || !Files.exists(
                        from.path(directory).resolve(TargetMark.name(order.token())), LinkOption.NOFOLLOW_LINKS))
            return;
        to.ask(new Request.Leave());
        throw new CopyFailure(CopyReport.Fault.SameFolder, "");
    }
}
