package io.steadyset.migration.copy;

import static io.steadyset.migration.copy.Folders.shell;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyStage;
import io.steadyset.api.CopyTask;
import io.steadyset.api.Peer;
import io.steadyset.api.TargetEvidence;
import io.steadyset.model.KeyPairs;
import io.steadyset.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sender and a receiver on loopback, with something in between. */
class LinkTest {
    @TempDir
    Path mounts;

    @Test
    void goesOnAfterEachCutAndShowsNothingOnTheWire() throws IOException {
        Folders folders = new Folders(mounts);
        folders.apart = true;
        folders.route = Folders.newAddress();
        shell(
                folders.from,
                "yes plain-contents | head -c 40M > plain-name; mkdir many; for i in $(seq 3000); do echo $i > many/$i; done");
        AtomicInteger cuts = new AtomicInteger();
        AtomicBoolean plain = new AtomicBoolean();
        Random random = new Random(1);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (ServerSocket proxy = new ServerSocket(Peer.PORT, 50, InetAddress.getByName(folders.route))) {
            var unused = threads.submit(() -> {
                while (true) {
                    Socket near = proxy.accept();
                    try {
                        Socket far = new Socket(folders.address, Peer.PORT);
                        long up = 1L << (12 + random.nextInt(14));
                        long down = 1L << (11 + random.nextInt(9));
                        threads.execute(() -> forward(near, far, up, cuts, plain));
                        threads.execute(() -> forward(far, near, down, cuts, plain));
                    } catch (IOException notListening) {
                        near.close();
                    }
                }
            });
            assertThat(folders.copyBesideThePod().volumes.get(0).bytesWritten).isLessThan(41 << 20);
            shell(folders.from, "echo more >> plain-name; touch many/*");
            folders.assertSameAfterSync();
        } finally {
            threads.shutdownNow();
        }
        assertThat(cuts.get()).isGreaterThan(5);
        assertThat(plain).isFalse();
    }

    private static void forward(Socket from, Socket to, long most, AtomicInteger cuts, AtomicBoolean plain) {
        try (from;
                to) {
            byte[] buffer = new byte[4096];
            long passed = 0;
            for (int read = from.getInputStream().read(buffer);
                    read > 0;
                    read = from.getInputStream().read(buffer)) {
                passed += read;
                if (passed > most) {
                    cuts.incrementAndGet();
                    return;
                }
                if (new String(buffer, 0, read, StandardCharsets.ISO_8859_1).contains("plain-")) plain.set(true);
                to.getOutputStream().write(buffer, 0, read);
            }
        } catch (IOException closed) {
            // The other direction was cut.
        }
    }

    /** One side is given a third Job's certificate, so the other is a stranger to it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void neitherSideTalksToAStranger(boolean senderIsTheStranger) {
        Folders folders = new Folders(mounts);
        CopyOrder order = Folders.order(TargetEvidence.None);
        Folders.Job sender = folders.start(CopyStage.bulk, CopyTask.Side.sender, order);
        Folders.Job receiver = folders.start(CopyStage.bulk, CopyTask.Side.receiver, order);
        String third =
                KeyPairs.create("copy", Instant.now(), Duration.ofDays(1)).certificate();
        sender.meet(folders.address, senderIsTheStranger ? receiver.certificate() : third);
        receiver.meet("", senderIsTheStranger ? third : sender.certificate());
        Wait.until("the receiver listens", () -> {
            new Socket(folders.address, Peer.PORT).close();
            return true;
        });
        Wait.throughout(Duration.ofSeconds(2), () -> assertThat(folders.to).isEmptyDirectory());
        assertThat(receiver.copier().advances()).isZero();
        Stream.of(sender, receiver).forEach(job -> job.thread().interrupt());
    }
}
