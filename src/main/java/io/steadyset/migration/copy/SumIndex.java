package io.steadyset.migration.copy;

import java.nio.ByteBuffer;

/** Finds a sum among millions, with two ints for each and no objects. */
final class SumIndex {
    private final byte[] sums;
    /** Each is a sum's position plus one, or 0. */
    private final int[] slots;

    SumIndex(byte[] sums) {
        this.sums = sums;
        slots = new int[2 * size() + 1];
        for (int index = 0; index < size(); index++) slots[slotOf(sums, index)] = index + 1;
    }

    int size() {
        return sums.length / Sums.BYTES;
    }

    /** Negative if it is not there. */
    int indexOf(byte[] sum) {
        return slots[slotOf(sum, 0)] - 1;
    }

    private int slotOf(byte[] wanted, int index) {
        int slot = Math.floorMod(ByteBuffer.wrap(wanted).getInt(index * Sums.BYTES), slots.length);
        while (slots[slot] != 0 && !Sums.same(sums, slots[slot] - 1, wanted, index)) slot = (slot + 1) % slots.length;
        return slot;
    }
}
