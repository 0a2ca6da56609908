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
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
    private final Sums summer;
    private final Map<String, Open> open = new ConcurrentHashMap<>();

    /**
     * @param original the inode on the old volume, by which a rename is recognised
     * @param known whether the sums need no read of the copy
     */
    private record Open(long original, long size, boolean known) {
        boolean large() {
            return size >= LARGE;
        }
    }

    BlockStore(Tree tree, Path folder, Sums summer) {
        this.summer = summer;
        this.tree = tree;
        this.folder = folder;
    }

    /** Takes the stamps off the sums of these names. For each copy that is as stamped, it returns the inode that its original had. */
    Map<String, Long> unstamp(Predicate<String> names) throws IOException {
        open.clear();
        Map<String, Long> stamped = new HashMap<>();
        try (Stream<Path> stored = Files.list(folder);
                FileChannel directory = FileChannel.open(folder)) {
            for (Path stamp :
                    stored.filter(path -> path.toString().endsWith(".stamp")).toList()) {
                String[] parts =
                        Files.readString(stamp, StandardCharsets.ISO_8859_1).split(" ", 3);
                if (parts.length < 3 || !names.test(parts[2])) continue;
                Entry copy = tree.at(parts[2]);
                if (copy != null && parts[0].equals(hex(copy.version(parts[2]))))
                    stamped.put(parts[2], Long.valueOf(parts[1]));
                Files.delete(stamp);
            }
            if (!stamped.isEmpty()) directory.force(true);
        }
        return stamped;
    }

    /** Comes after the volume is flushed. */
    void stamp() throws IOException {
        for (Map.Entry<String, Open> each : open.entrySet()) {
            String name = each.getKey();
            Open file = each.getValue();
            Entry copy = file.large() ? tree.at(name) : null;
            if (copy != null && copy.regular() && copy.size() == file.size())
                Files.writeString(
                        stored(name, ".stamp"),
                        hex(copy.version(name)) + " " + file.original() + " " + name,
                        StandardCharsets.ISO_8859_1);
        }
    }

    /** The file with the sums of the copy that has this name. */
    Path sumsFile(String name) {
        return stored(name, ".sums");
    }

    private Path stored(String name, String ending) {
        return folder.resolve(hex(Sums.of(name.getBytes(StandardCharsets.ISO_8859_1))) + ending);
    }

    private static String hex(byte[] bytes) {
        return java.util.HexFormat.of().formatHex(bytes);
    }

    /**
     * Gives the copy the original's size.
     *
     * @param had the size that the copy has
     * @param stamped whether the stored sums are this copy's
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
        try (FileChannel sums = sumsOf(name)) {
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
                try (FileChannel sums = sumsOf(piece.name())) {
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
                sums.writeBytes(summer.ofBlocks(buffer, length));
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
                    FileChannel sums = file.large() ? sumsOf(each.getKey()) : null) {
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

    private FileChannel sumsOf(String name) throws IOException {
        return FileChannel.open(
                sumsFile(name), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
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
