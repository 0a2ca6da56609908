package io.steadyset.migration.copy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads files of the old volume once, in parallel, and sends the blocks whose sums differ from the copy's. */
final class Contents {
    private static final int BATCH_BYTES = 8 << 20;
    private static final int BATCH_FILES = 256;
    /** What is hashed while it is in the processor's cache. */
    private static final int AT_ONCE = 256 << 10;

    private static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[AT_ONCE]);

    private final Tree from;
    private final Destination to;
    private final Sums sums;
    private final Pace pace;
    private final boolean live;

    Contents(Tree from, Destination to, Sums sums, Pace pace, boolean live) {
        this.from = from;
        this.to = to;
        this.sums = sums;
        this.pace = pace;
        this.live = live;
    }

    /** One name of each regular file: the first, which is the one that {@link Layout} opens. */
    static List<Request.File> among(List<Request.File> files) {
        Set<List<Long>> linked = new HashSet<>();
        return files.stream()
                .filter(file -> file.entry().regular()
                        && (!file.entry().hasOtherNames()
                                || linked.add(file.entry().file())))
                .toList();
    }

    void send(List<Request.File> files, Workers workers) throws IOException {
        List<List<Request.Piece>> batches = new ArrayList<>();
        long room = 0;
        for (Request.File file : files) {
            for (long offset = 0; offset < file.entry().size(); offset += BATCH_BYTES) {
                int length = (int) Math.min(BATCH_BYTES, file.entry().size() - offset);
                if (length > room || batches.get(batches.size() - 1).size() == BATCH_FILES) {
                    batches.add(new ArrayList<>());
                    room = BATCH_BYTES;
                }
                batches.get(batches.size() - 1).add(new Request.Piece(file.name(), offset, length));
                room -= length;
            }
        }
        workers.forEach(batches, this::send);
    }

    private void send(List<Request.Piece> pieces) throws IOException {
        byte[] theirs = to.ask(new Request.Blocks(pieces)).bytes();
        List<Request.Patch> patches = new ArrayList<>();
        int block = 0;
        for (Request.Piece piece : pieces) {
            compare(piece, theirs, block, patches);
            block += (int) (Sums.lengthFor(piece.length()) / Sums.BYTES);
        }
        if (!patches.isEmpty()) to.ask(new Request.Write(patches, live));
        pace.done(
                pieces.stream().filter(piece -> piece.offset() == 0).count(),
                pieces.stream().mapToLong(Request.Piece::length).sum(),
                patches.stream().mapToLong(patch -> patch.bytes().length).sum());
    }

    private void compare(Request.Piece piece, byte[] theirs, int firstBlock, List<Request.Patch> patches)
            throws IOException {
        Path path = from.path(piece.name());
        byte[] data = BUFFER.get();
        // Opening a pipe that has taken the file's place would wait for ever.
        if (live && !Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) return;
        try (FileChannel file = FileChannel.open(path, LinkOption.NOFOLLOW_LINKS)) {
            for (int done = 0; done < piece.length(); done += AT_ONCE) {
                int length = Math.min(AT_ONCE, piece.length() - done);
                long began = System.nanoTime();
                BlockStore.read(file, piece.offset() + done, data, length);
                byte[] ours = sums.ofBlocks(data, length);
                pace.read(length, System.nanoTime() - began, Sums.isZero(ours, 0));
                addRuns(
                        new Request.Piece(piece.name(), piece.offset() + done, length),
                        data,
                        ours,
                        theirs,
                        firstBlock + done / Sums.BLOCK,
                        patches);
            }
        } catch (IOException e) {
            // A file that was removed or replaced has another version, so nothing is proven of it.
            if (!live || (!(e instanceof NoSuchFileException) && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)))
                throw e;
        }
    }

    /** A patch for each run of differing blocks that are all data or all zeros. */
    private static void addRuns(
            Request.Piece read, byte[] data, byte[] ours, byte[] theirs, int firstBlock, List<Request.Patch> patches) {
        int blocks = ours.length / Sums.BYTES;
        int end = 0;
        while (end < blocks) {
            int start = end++;
            if (Sums.same(ours, start, theirs, firstBlock + start)) continue;
            boolean zeros = Sums.isZero(ours, start);
            while (end < blocks && !Sums.same(ours, end, theirs, firstBlock + end) && Sums.isZero(ours, end) == zeros)
                end++;
            int first = start * Sums.BLOCK;
            int last = Math.min(read.length(), end * Sums.BLOCK);
            add(
                    patches,
                    new Request.Patch(
                            new Request.Piece(read.name(), read.offset() + first, last - first),
                            zeros ? new byte[0] : Arrays.copyOfRange(data, first, last),
                            Arrays.copyOfRange(ours, start * Sums.BYTES, end * Sums.BYTES)));
        }
    }

    /** Holes that touch become one, since each takes a process. */
    private static void add(List<Request.Patch> patches, Request.Patch patch) {
        Request.Piece piece = patch.piece();
        Request.Piece before =
                patches.isEmpty() || patches.get(patches.size() - 1).bytes().length > 0
                        ? null
                        : patches.get(patches.size() - 1).piece();
        if (patch.bytes().length > 0
                || before == null
                || !before.name().equals(piece.name())
                || before.offset() + before.length() != piece.offset()) {
            patches.add(patch);
            return;
        }
        int length = before.length() + piece.length();
        patches.set(
                patches.size() - 1,
                new Request.Patch(
                        new Request.Piece(piece.name(), before.offset(), length),
                        patch.bytes(),
                        new byte[(int) Sums.lengthFor(length)]));
    }
}
