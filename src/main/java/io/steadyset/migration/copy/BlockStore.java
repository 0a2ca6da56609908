package io.steadyset.migration.copy;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.CopyReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The contents of the new volume's files, block by block. The sums of a large file wait on that volume, so that the next pass need not
 * read the copy. They count only with a stamp of the copy's version, which is removed before its first write. So after a kill in
 * mid-patch, the sums come from the copy's own bytes.
 */
final class BlockStore {
    private static final long LARGE = 1 << 20;
    /** A shorter run of zeros is not worth a process. */
    private static final int HOLE = 64 << 10;

    private static final int AT_ONCE = 256 << 10;
    private static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[AT_ONCE]);

    private final Tree tree;
    private final Path folder;
    private final Map<String, Open> open = new ConcurrentHashMap<>();

    /**
     * @param original the inode on the old volume, which names the sums, so that they follow a rename
     * @param known whether the sums need no read of the copy
     */
    private record Open(long original, long size, boolean known) {
        boolean large() {
            return size >= LARGE;
        }
    }

    BlockStore(Tree tree, Path folder) {
        this.tree = tree;
        this.folder = folder;
    }

    /** Takes the stamps off these files' sums. By inode on the old volume, it returns the name of each copy that is as stamped. */
    Map<Long, String> unstamp(List<Request.File> files) throws IOException {
        open.clear();
        Map<Long, String> stamped = new HashMap<>();
        for (Request.File file : files) {
            if (!file.entry().regular() || file.entry().size() < LARGE) continue;
            Path stamp = stampOf(file.entry().inode());
            if (!Files.exists(stamp)) continue;
            String text = Files.readString(stamp, StandardCharsets.ISO_8859_1);
            String name = text.substring(Math.min(text.length(), Sums.BYTES));
            Entry copy = name.isEmpty() || name.contains("\0") ? null : tree.at(name);
            if (copy != null && text.equals(stamp(name, copy)))
                stamped.put(file.entry().inode(), name);
            Files.delete(stamp);
        }
        if (!stamped.isEmpty())
            try (FileChannel directory = FileChannel.open(folder)) {
                directory.force(true);
            }
        return stamped;
    }

    /** Comes after the volume is flushed. */
    void stamp() throws IOException {
        for (Map.Entry<String, Open> file : open.entrySet()) {
            Entry copy = file.getValue().large() ? tree.at(file.getKey()) : null;
            if (copy != null && copy.regular() && copy.size() == file.getValue().size())
                Files.writeString(
                        stampOf(file.getValue().original()), stamp(file.getKey(), copy), StandardCharsets.ISO_8859_1);
        }
    }

    private static String stamp(String name, Entry copy) {
        return new String(copy.version(name), StandardCharsets.ISO_8859_1) + name;
    }

    /**
     * Gives the copy the original's size.
     *
     * @param had the size that the copy has
     * @param stamped whether the original's sums are this copy's
     */
    void open(String name, Entry original, long had, boolean stamped) throws IOException {
        Open file = new Open(original.inode(), original.size(), had == 0 || (stamped && original.size() >= LARGE));
        open.put(name, file);
        if (had != file.size())
            try (FileChannel copy = writing(name)) {
                copy.truncate(file.size());
                // Java can make a file longer only by a write.
                if (had < file.size()) write(copy, file.size() - 1, new byte[1]);
            }
        if (!file.large()) return;
        long kept = stamped ? Math.min(had, file.size()) / Sums.BLOCK * Sums.BLOCK : 0;
        try (FileChannel sums = sumsOf(file)) {
            sums.truncate(Sums.lengthFor(kept));
            if (stamped)
                write(sums, Sums.lengthFor(kept), compute(new Request.Piece(name, kept, (int)
                        Math.min(Sums.BLOCK, file.size() - kept))));
        }
    }

    byte[] sums(List<Request.Piece> pieces) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Request.Piece piece : pieces) {
            Open file = requireNonNull(open.get(piece.name()));
            byte[] found = file.known() ? new byte[(int) Sums.lengthFor(piece.length())] : compute(piece);
            if (file.large())
                try (FileChannel sums = sumsOf(file)) {
                    if (file.known()) read(sums, Sums.lengthFor(piece.offset()), found, found.length);
                    else write(sums, Sums.lengthFor(piece.offset()), found);
                }
            all.writeBytes(found);
        }
        return all.toByteArray();
    }

    private byte[] compute(Request.Piece piece) throws IOException {
        ByteArrayOutputStream sums = new ByteArrayOutputStream();
        byte[] buffer = BUFFER.get();
        try (FileChannel copy = FileChannel.open(tree.path(piece.name()), LinkOption.NOFOLLOW_LINKS)) {
            for (int done = 0; done < piece.length(); done += AT_ONCE) {
                int length = Math.min(AT_ONCE, piece.length() - done);
                read(copy, piece.offset() + done, buffer, length);
                sums.writeBytes(Sums.ofBlocks(buffer, length));
            }
        }
        return sums.toByteArray();
    }

    /** Each patch is read back, from the page cache if it is there. */
    void write(List<Request.Patch> patches, boolean steadily) throws IOException {
        Map<String, List<Request.Patch>> byFile = patches.stream()
                .collect(Collectors.groupingBy(patch -> patch.piece().name()));
        for (Map.Entry<String, List<Request.Patch>> each : byFile.entrySet()) {
            Open file = requireNonNull(open.get(each.getKey()));
            try (FileChannel copy = writing(each.getKey());
                    FileChannel sums = file.large() ? sumsOf(file) : null) {
                for (Request.Patch patch : each.getValue()) {
                    apply(copy, patch);
                    if (sums != null) write(sums, Sums.lengthFor(patch.piece().offset()), patch.sums());
                }
                if (steadily && file.large()) copy.force(false);
            }
        }
    }

    private void apply(FileChannel copy, Request.Patch patch) throws IOException {
        Request.Piece piece = patch.piece();
        boolean hole = patch.bytes().length == 0;
        byte[] wanted = hole ? new byte[piece.length()] : patch.bytes();
        if (!hole || piece.length() < HOLE || !punch(piece)) write(copy, piece.offset(), wanted);
        byte[] buffer = BUFFER.get();
        for (int done = 0; done < wanted.length; done += AT_ONCE) {
            int length = Math.min(AT_ONCE, wanted.length - done);
            read(copy, piece.offset() + done, buffer, length);
            if (!Arrays.equals(buffer, 0, length, wanted, done, done + length))
                throw new CopyFailure(CopyReport.Fault.Differs, Tree.encoded(piece.name()));
        }
    }

    /** By way of a link, since a program's arguments cannot be any bytes. */
    private boolean punch(Request.Piece piece) throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve(UUID.randomUUID().toString()), tree.path(piece.name()));
        try {
            return Utilities.punchHole(link, piece.offset(), piece.length());
        } finally {
            Files.delete(link);
        }
    }

    private FileChannel writing(String name) throws IOException {
        tree.makeWritable(name);
        return FileChannel.open(
                tree.path(name), StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    }

    private FileChannel sumsOf(Open file) throws IOException {
        return FileChannel.open(
                folder.resolve(file.original() + ".sums"),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
    }

    private Path stampOf(long original) {
        return folder.resolve(original + ".stamp");
    }

    /** Past its end, a file reads as zeros. */
    static void read(FileChannel file, long offset, byte[] into, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(into, 0, length);
        while (buffer.hasRemaining() && file.read(buffer, offset + buffer.position()) >= 0) {}
        Arrays.fill(into, buffer.position(), length, (byte) 0);
    }

    private static void write(FileChannel file, long offset, byte[] bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        while (buffer.hasRemaining()) file.write(buffer, offset + buffer.position());
    }
}
