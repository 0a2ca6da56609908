package io.steadyset.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Programs that only some tests need. Without one those tests are skipped, unless STEADYSET_TEST_ALL is set. */
public final class Tools {
    private Tools() {}

    public static String require(String... names) {
        return require(
                names[0],
                Stream.of(names)
                        .flatMap(name -> Programs.onPath(name).stream())
                        .map(Path::toString)
                        .findFirst());
    }

    public static String require(String what, Optional<String> found) {
        if (System.getenv("STEADYSET_TEST_ALL") != null)
            assertThat(found).as(what + " on the PATH").isPresent();
        assumeTrue(found.isPresent(), what + " is not installed");
        return found.get();
    }
}
