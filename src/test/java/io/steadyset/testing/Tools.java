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
        Optional<Path> found =
                Stream.of(names).flatMap(name -> Programs.onPath(name).stream()).findFirst();
        if (System.getenv("STEADYSET_TEST_ALL") != null)
            assertThat(found).as(names[0] + " on the PATH").isPresent();
        assumeTrue(found.isPresent(), names[0] + " is not installed");
        return found.get().toString();
    }
}
