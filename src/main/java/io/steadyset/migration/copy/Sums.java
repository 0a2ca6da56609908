package io.steadyset.migration.copy;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** Checksums: the first half of a SHA-256. The sum of a block of zeros is all zeros, so that a hole costs no hashing. */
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

    private Sums() {}

    static byte[] of(byte[] bytes) {
        return Arrays.copyOf(SHA_256.get().digest(bytes), BYTES);
    }

    /** How many bytes the sums of this many bytes take. */
    static long lengthFor(long bytes) {
        return (bytes + BLOCK - 1) / BLOCK * BYTES;
    }

    /** A sum for each block of the first bytes. */
    static byte[] ofBlocks(byte[] data, int length) {
        MessageDigest digest = SHA_256.get();
        byte[] sums = new byte[(int) lengthFor(length)];
        for (int from = 0; from < length; from += BLOCK) {
            int size = Math.min(BLOCK, length - from);
            if (Arrays.equals(data, from, from + size, ZEROS, 0, size)) continue;
            digest.update(data, from, size);
            System.arraycopy(digest.digest(), 0, sums, from / BLOCK * BYTES, BYTES);
        }
        return sums;
    }

    static boolean same(byte[] sums, int index, byte[] others, int otherIndex) {
        return Arrays.equals(
                sums, index * BYTES, (index + 1) * BYTES, others, otherIndex * BYTES, (otherIndex + 1) * BYTES);
    }

    static boolean isZero(byte[] sums, int index) {
        return same(sums, index, ZEROS, 0);
    }
}
