package io.steadyset.api;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a Job is told of one volume.
 *
 * @param bytes how much the new volume must have room for
 * @param token names the mark on the new volume; empty for a volume that is to stay empty, which gets no mark
 * @param subPaths the directories that the kubelet makes on the new volume
 */
public record CopyOrder(long bytes, long inodes, TargetEvidence evidence, String token, List<String> subPaths) {
    public static final CopyOrder NONE = new CopyOrder(0, 0, TargetEvidence.None, "", List.of());

    static CopyOrder parse(String argument) {
        String[] parts = argument.split(":", -1);
        return new CopyOrder(
                Long.parseLong(parts[0]),
                Long.parseLong(parts[1]),
                TargetEvidence.valueOf(parts[2]),
                parts[3],
                Stream.of(parts)
                        .skip(4)
                        .map(part -> URLDecoder.decode(part, StandardCharsets.UTF_8))
                        .toList());
    }

    String argument() {
        return bytes + ":" + inodes + ":" + evidence + ":" + token
                + subPaths.stream()
                        .map(path -> ":" + URLEncoder.encode(path, StandardCharsets.UTF_8))
                        .collect(Collectors.joining());
    }
}
