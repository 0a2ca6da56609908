package io.steadyset.tools;

import java.nio.file.Path;
import java.util.Map;

/** Packs the Redis program that the argument names as {@code localhost/redis:1}, for the end-to-end tests. */
public final class RedisImage {
    private RedisImage() {}

    public static void main(String[] arguments) throws Exception {
        ScratchImage.write(
                ScratchImage.of(Map.of("redis-server", Path.of(arguments[0]).toRealPath()))
                        .setEntrypoint("/app/redis-server"),
                "localhost/redis:1",
                "redis-image.tar");
    }
}
