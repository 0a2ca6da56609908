package io.steadyset.migration.copy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A file of any type, as lstat shows it. */
record Entry(int mode, int uid, int gid, int links, long inode, long size, Instant modified, Instant changed) {
    private static final int TYPE = 0170000;

    static @Nullable Entry of(Path path) throws IOException {
        try {
            Map<String, Object> stat = Files.readAttributes(
                    path, "unix:mode,uid,gid,nlink,ino,size,lastModifiedTime,ctime", LinkOption.NOFOLLOW_LINKS);
            Function<String, Object> field = name -> requireNonNull(stat.get(name));
            return new Entry(
                    (int) field.apply("mode"),
                    (int) field.apply("uid"),
                    (int) field.apply("gid"),
                    (int) field.apply("nlink"),
                    (long) field.apply("ino"),
                    (long) field.apply("size"),
                    ((FileTime) field.apply("lastModifiedTime")).toInstant(),
                    ((FileTime) field.apply("ctime")).toInstant());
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

    /** Of its size, so that hard links count once. */
    long share() {
        return size / Math.max(1, links);
    }

    /** Changes with every write, since no process can set a ctime. */
    String version() {
        return inode + "/" + size + "/" + changed;
    }

    /** Some file systems keep whole seconds only. */
    boolean sameMetadata(Entry other) {
        return mode == other.mode
                && uid == other.uid
                && gid == other.gid
                && modified.getEpochSecond() == other.modified.getEpochSecond()
                && (directory() || (size == other.size && links == other.links));
    }
}
