package io.steadyset.migration.copy;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The files that were compared by content, each as a digest of its name and of its versions on both volumes.
 *
 * <p>A file stays proven for as long as its inode, size and ctime do not change on either volume. rsync goes by size
 * and mtime, which miss renames and restored times. A write through a memory map changes no ctime while its page is
 * dirty, so each pass notes the versions and then flushes the source. The comparison may read the copy from the page
 * cache.
 */
record Proofs(Set<UUID> digests) {
    Proofs() {
        this(new HashSet<>());
    }

    static UUID digest(String name, Entry... versions) {
        return UUID.nameUUIDFromBytes(
                (name + Stream.of(versions).map(Entry::version).toList()).getBytes(StandardCharsets.UTF_8));
    }

    /** A file that is cut short only proves less. */
    static Proofs read(Path file) throws IOException {
        Proofs proofs = new Proofs();
        if (!Files.exists(file)) return proofs;
        try (DataInputStream input = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            for (long left = Files.size(file) / 16; left > 0; left--)
                proofs.digests.add(new UUID(input.readLong(), input.readLong()));
        }
        return proofs;
    }

    void write(Path file) throws IOException {
        try (DataOutputStream output = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            for (UUID digest : digests) {
                output.writeLong(digest.getMostSignificantBits());
                output.writeLong(digest.getLeastSignificantBits());
            }
        }
    }
}
