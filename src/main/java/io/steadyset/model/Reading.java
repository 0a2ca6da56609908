package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a kubelet has measured of one volume's file system, in bytes.
 *
 * @param lag how much earlier than {@code time} it may have been measured
 * @param inodes 0 where the file system does not count them
 * @param nodeDisk whether the same was measured of the node's own disk
 */
public record Reading(
        Instant time,
        Duration lag,
        long capacity,
        long used,
        long available,
        long inodes,
        long inodesUsed,
        boolean nodeDisk) {
    /** A kubelet measures every one to two minutes by default. */
    public static final Duration FRESH = Duration.ofMinutes(5);

    /** The sparsest that mkfs.ext4 offers is one in 4 MiB. */
    private static final long MOST_BYTES_PER_INODE = 8L << 20;

    /** No kubelet names the file system. XFS has an inode in 2 to 10 KiB, and ext4 one in 16. */
    private static final long XFS_BYTES_PER_INODE = 12 << 10;

    /** From the fields of the kubelet's summary. What is missing is unknown, and not zero. */
    public static Optional<Reading> of(JsonNode stats, Instant time, Duration lag, boolean nodeDisk) {
        long capacity = stats.path("capacityBytes").asLong();
        long used = stats.path("usedBytes").asLong(-1);
        if (capacity <= 0 || used < 0 || used > capacity) return Optional.empty();
        // A file system reserves at most a tenth, so less than that is a driver's zero for "unknown".
        long available = Math.max(
                stats.path("availableBytes").asLong(capacity - used), Math.max(0, capacity - capacity / 10 - used));
        long inodes = stats.path("inodes").asLong();
        long inodesUsed = stats.path("inodesUsed").asLong();
        // A file system with no limit on inodes may give the number of its files as the total, and none as free.
        boolean counted = inodesUsed < inodes || inodes >= capacity / MOST_BYTES_PER_INODE;
        return Optional.of(new Reading(
                time, lag, capacity, used, available, counted ? inodes : 0, counted ? inodesUsed : 0, nodeDisk));
    }

    /** A kubelet's {@code /stats/summary}, by {@code namespace/claim}. Of several pods that mount a claim, the latest counts. */
    public static Map<String, Reading> inSummary(JsonNode summary) {
        Map<String, Reading> readings = new HashMap<>();
        JsonNode disk = summary.at("/node/fs");
        for (JsonNode pod : summary.path("pods")) {
            for (JsonNode volume : pod.path("volume")) {
                if (!volume.has("pvcRef") || !volume.hasNonNull("time")) continue;
                boolean nodeDisk = Stream.of("capacityBytes", "inodes")
                                .allMatch(field -> volume.path(field).equals(disk.path(field)))
                        && Math.abs(volume.path("usedBytes").asLong()
                                        - disk.path("usedBytes").asLong())
                                < disk.path("usedBytes").asLong() / 50;
                of(volume, Instant.parse(volume.path("time").asText()), Duration.ZERO, nodeDisk)
                        .ifPresent(reading -> readings.merge(
                                key(
                                        volume.at("/pvcRef/namespace").asText(),
                                        volume.at("/pvcRef/name").asText()),
                                reading,
                                Reading::later));
            }
        }
        return readings;
    }

    public static String key(String namespace, String claim) {
        return namespace + "/" + claim;
    }

    public Reading later(Reading other) {
        return other.time.isAfter(time) ? other : this;
    }

    /** A time far ahead is no better than one far behind. */
    public boolean freshAt(Instant now) {
        return Duration.between(time, now).abs().compareTo(FRESH) <= 0;
    }

    /** A volume that is a directory reports the whole disk that it lies on. */
    public boolean directoryFor(Size claim) {
        return nodeDisk || capacity > 1.1 * claim.amount().doubleValue();
    }

    /** What the files take at least. An empty XFS reports up to a fiftieth of its size as used. */
    public long leastData() {
        return inodes > 0 && capacity / inodes < XFS_BYTES_PER_INODE ? Math.max(0, used - capacity / 50) : used;
    }

    /** As df has it: of what an ordinary user can fill. */
    public double percent() {
        return 100.0 * used / Math.max(1, used + available);
    }

    /** In percent, of whichever runs out first. */
    public double fullness() {
        return Math.max(percent(), inodesPercent());
    }

    public double inodesPercent() {
        return inodes == 0 ? 0 : 100.0 * inodesUsed / inodes;
    }
}
