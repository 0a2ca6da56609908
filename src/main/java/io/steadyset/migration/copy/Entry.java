package io.steadyset.migration.copy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A file of any type, as lstat shows it.
 *
 * @param modified in whole seconds, which is all that some file systems keep
 * @param changed the ctime, in nanoseconds
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@RegisterForReflection
record Entry(int mode, int uid, int gid, int links, long device, long inode, long size, long modified, long changed) {
    private static final int TYPE = 0170000;

    static @Nullable Entry of(Path path) throws IOException {
        try {
            Map<String, Object> stat = Files.readAttributes(
                    path, "unix:mode,uid,gid,nlink,dev,ino,size,lastModifiedTime,ctime", LinkOption.NOFOLLOW_LINKS);
            Function<String, Object> field = name -> requireNonNull(stat.get(name));
            return new Entry(
                    (int) field.apply("mode"),
                    (int) field.apply("uid"),
                    (int) field.apply("gid"),
                    (int) field.apply("nlink"),
                    (long) field.apply("dev"),
                    (long) field.apply("ino"),
                    (long) field.apply("size"),
                    ((FileTime) field.apply("lastModifiedTime")).toInstant().getEpochSecond(),
                    ((FileTime) field.apply("ctime")).to(TimeUnit.NANOSECONDS));
        } catch (FileSystemException e) {
            if (e instanceof NoSuchFileException || "Not a directory".equals(e.getReason())) return null;
            throw e;
        }
    }

    int type() {
        return mode & TYPE;
    }

    boolean regular() {
        return type() == 0100000;
    }

    boolean directory() {
        return type() == 0040000;
    }

    boolean link() {
        return type() == 0120000;
    }

    /** The same for all names of one file. The subvolumes of a Btrfs repeat their inode numbers. */
    List<Long> file() {
        return List.of(device, inode);
    }

    boolean hasOtherNames() {
        return links > 1 && !directory();
    }

    /** Of its contents, so that hard links count once. */
    long share() {
        return regular() ? size / Math.max(1, links) : 0;
    }

    boolean changedBefore(Instant time) {
        return changed < TimeUnit.MILLISECONDS.toNanos(time.toEpochMilli());
    }

    /** A digest that changes with every write, since no process can set a ctime. The device is left out, as it may differ in the next mount. */
    byte[] version(String name) {
        byte[] text = name.getBytes(StandardCharsets.ISO_8859_1);
        return Sums.of(ByteBuffer.allocate(3 * Long.BYTES + text.length)
                .putLong(inode)
                .putLong(size)
                .putLong(changed)
                .put(text)
                .array());
    }

    boolean sameMetadata(Entry other) {
        return mode == other.mode
                && uid == other.uid
                && gid == other.gid
                && modified == other.modified
                && (directory() || (size == other.size && links == other.links));
    }
}
