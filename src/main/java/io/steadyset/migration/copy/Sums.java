package io.steadyset.migration.copy;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * Checksums of 16 bytes. A block's is two PolymurHashes with keys of this move, so two given blocks share it with a chance of 2^-96 at most.
 * SHA-256 would be slower than the disk, since the binary assumes no processor with instructions for it. The sum of a block of zeros is all zeros.
 */
final class Sums {
    static final int BYTES = 16;
    /** The size of a page, so that no hole is too small to keep. */
    static final int BLOCK = 4096;

    private static final byte[] ZEROS = new byte[BLOCK];
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(() -> {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    });

    private final Hasher64 first;
    private final Hasher64 second;

    /** @param token the same for all Jobs of one copy */
    Sums(String token) {
        ByteBuffer keys = ByteBuffer.wrap(of(token.getBytes(StandardCharsets.UTF_8)));
        first = Hashing.polymurHash2_0(0, keys.getLong());
        second = Hashing.polymurHash2_0(0, keys.getLong());
    }

    /** For a few bytes. */
    static byte[] of(byte[] bytes) {
        return Arrays.copyOf(SHA_256.get().digest(bytes), BYTES);
    }

    /** How many bytes the sums of this many bytes take. */
    static long lengthFor(long bytes) {
        return (bytes + BLOCK - 1) / BLOCK * BYTES;
    }

    /** A sum for each block of the first bytes. */
    byte[] ofBlocks(byte[] data, int length) {
        ByteBuffer sums = ByteBuffer.allocate((int) lengthFor(length));
        for (int from = 0; from < length; from += BLOCK) {
            int size = Math.min(BLOCK, length - from);
            if (Arrays.equals(data, from, from + size, ZEROS, 0, size)) continue;
            sums.position(from / BLOCK * BYTES)
                    .putLong(first.hashBytesToLong(data, from, size))
                    .putLong(second.hashBytesToLong(data, from, size));
        }
        return sums.array();
    }

    static boolean same(byte[] sums, int index, byte[] others, int otherIndex) {
        return Arrays.equals(
                sums, index * BYTES, (index + 1) * BYTES, others, otherIndex * BYTES, (otherIndex + 1) * BYTES);
    }

    static boolean isZero(byte[] sums, int index) {
        return same(sums, index, ZEROS, 0);
    }
}
