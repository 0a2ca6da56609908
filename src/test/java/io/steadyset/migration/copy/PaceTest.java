package io.steadyset.migration.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.CopyReport;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The last pass over one file of 1,000 MiB, by a clock that the test sets. It goes at 10 MiB a second, after 30 seconds of getting ready. */
class PaceTest {
    private static final long MI = 1 << 20;

    private final CopyReport.Volume report = new CopyReport.Volume();
    private long second;
    private final Pace pace = new Pace(report, 0, () -> {}, () -> TimeUnit.SECONDS.toNanos(second));

    @BeforeEach
    void sendATenth(@TempDir Path folder) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(folder.resolve("f").toFile(), "rw")) {
            file.setLength(1000 * MI);
        }
        pace.beginPass(true);
        pace.beginSending(List.of(new Request.File("f", new Tree(folder, Set.of()).at("f"), "")), 1000 * MI);
        for (second = 31; second <= 40; second++) pace.done(0, 10 * MI, 0);
    }

    @Test
    void gettingReadyIsNoPartOfTheRate() {
        assertThat(report.secondsLeft).isEqualTo(91);
    }

    @Test
    void withoutProgressItCountsDownToHalf() {
        second = 50;
        pace.countDown();
        assertThat(report.secondsLeft).isEqualTo(81);
        second = 500;
        pace.countDown();
        assertThat(report.secondsLeft).isEqualTo(46);
    }

    @Test
    void nothingIsLeftAfterThePass() {
        pace.endPass();
        pace.countDown();
        assertThat(report.secondsLeft).isZero();
    }
}
