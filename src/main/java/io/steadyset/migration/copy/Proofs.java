package io.steadyset.migration.copy;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The files that are proven equal, each with its {@link Entry#version} on both volumes. They wait on the new volume for the next pass.
 *
 * <p>A file stays proven for as long as neither version changes. rsync goes by size and mtime, which miss renames and restored times.
 * A write through a memory map changes no ctime while its page is dirty, so each pass notes the versions, then flushes the
 * source, and only then reads it.
 */
record Proofs(Path file) {
    @SuppressWarnings("ArrayRecordComponent")
    record Proof(String name, byte[] original, byte[] copy) {}

    /** A file that is cut short only proves less. */
    void forEach(Workers.Action<Proof> action) throws IOException {
        if (!Files.exists(file)) return;
        try (DataInputStream input =
                new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16))) {
            for (Proof proof = read(input); proof != null; proof = read(input)) action.on(proof);
        }
    }

    private static @Nullable Proof read(DataInputStream input) throws IOException {
        try {
            byte[] original = new byte[Sums.BYTES];
            byte[] copy = new byte[Sums.BYTES];
            input.readFully(original);
            input.readFully(copy);
            byte[] name = new byte[input.readUnsignedShort()];
            input.readFully(name);
            return name.length == 0 ? null : new Proof(new String(name, StandardCharsets.ISO_8859_1), original, copy);
        } catch (EOFException end) {
            return null;
        }
    }

    void renew(Predicate<String> outdated, Collection<Proof> added) throws IOException {
        Path next = file.resolveSibling("next");
        try (DataOutputStream output =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(next), 1 << 16))) {
            forEach(proof -> {
                if (!outdated.test(proof.name())) write(output, proof);
            });
            for (Proof proof : added) write(output, proof);
        }
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void write(DataOutputStream output, Proof proof) throws IOException {
        output.write(proof.original());
        output.write(proof.copy());
        output.writeShort(proof.name().length());
        output.write(proof.name().getBytes(StandardCharsets.ISO_8859_1));
    }
}
