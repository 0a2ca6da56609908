package io.steadyset.api;

/**
 * What a Job is told of one volume.
 *
 * @param bytes how much the new volume must have room for
 * @param token names the mark on the new volume; empty for a volume that is to stay empty, which gets no mark
 */
public record CopyOrder(long bytes, long inodes, TargetEvidence evidence, String token) {
    public static final CopyOrder NONE = new CopyOrder(0, 0, TargetEvidence.None, "");

    public static CopyOrder parse(String argument) {
        String[] parts = argument.split(":", -1);
        return new CopyOrder(
                Long.parseLong(parts[0]), Long.parseLong(parts[1]), TargetEvidence.valueOf(parts[2]), parts[3]);
    }

    public String argument() {
        return bytes + ":" + inodes + ":" + evidence + ":" + token;
    }
}
