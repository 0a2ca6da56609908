package io.steadyset.migration.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.CopyTask;
import io.steadyset.api.Peer;
import io.steadyset.api.TargetEvidence;
import io.steadyset.model.Json;
import io.steadyset.testing.Programs;
import io.steadyset.testing.SimulatedDisks;
import io.steadyset.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Two folders as the old and the new volume, and Jobs that run on them, in one pod or in two. */
final class Folders {
    private static final String LISTING = """
            find . -mindepth 1 -printf '%p %y %m %U %G %T@ %l' \\( -type d -o -printf ' %s %n' \\) -printf '\\0' | sort -z | od -c
            find . -type f -print0 | sort -z | xargs -0r sha256sum | od -c
            find . -mindepth 1 -print0 | sort -z | xargs -0r getfattr -h -d -m '^(user|system)' -e hex | od -c
            """;
    private static final AtomicInteger HOSTS = new AtomicInteger();

    final Path mounts;
    final Path from;
    final Path to;
    final String address = newAddress();
    /** Where the sender is told to find the receiver. */
    String route = address;

    boolean apart;
    long bandwidth;

    Folders(Path mounts) {
        Stream.of("rsync", "setfacl", "setfattr").forEach(Tools::require);
        this.mounts = mounts;
        from = Programs.unchecked(() -> Files.createDirectories(mounts.resolve("from/0")));
        to = Programs.unchecked(() -> Files.createDirectories(mounts.resolve("to/0")));
    }

    static String newAddress() {
        return "127.99." + ProcessHandle.current().pid() % 250 + "." + HOSTS.incrementAndGet();
    }

    static String shell(Path folder, String script) {
        return Programs.run("", "bash", "-ec", "cd \"$1\"; " + script, "-", folder.toString())
                .orThrow();
    }

    static CopyOrder order(TargetEvidence evidence) {
        return new CopyOrder(0, 0, evidence, "token", List.of());
    }

    CopyReport run(CopyStage stage) {
        return run(stage, order(stage == CopyStage.sync ? TargetEvidence.Marked : TargetEvidence.None));
    }

    CopyReport run(CopyStage stage, CopyOrder order) {
        if (!apart)
            return new Copier(mounts, List.of(), "")
                    .run(new CopyTask(stage, CopyTask.Side.both, bandwidth, List.of(order)));
        Job sender = start(stage, CopyTask.Side.sender, order);
        Job receiver = start(stage, CopyTask.Side.receiver, order);
        sender.meet(route, receiver.certificate());
        receiver.meet("", sender.certificate());
        CopyReport report = sender.result().join();
        assertThat(receiver.result().orTimeout(1, TimeUnit.MINUTES).join().done).isTrue();
        return report;
    }

    record Job(Path mounts, Copier copier, CompletableFuture<CopyReport> result, Thread thread) {
        String certificate() {
            while (copier.report().certificate.isEmpty()) LockSupport.parkNanos(1_000_000);
            return copier.report().certificate;
        }

        void meet(String address, String certificate) {
            Programs.unchecked(() -> Files.move(
                    Files.writeString(mounts.resolve("next"), Json.text(new Peer(address, certificate))),
                    Files.createDirectories(mounts.resolve(Copier.PEER)).resolve(Copier.PEER)));
        }
    }

    /** It sees only its own volume. */
    Job start(CopyStage stage, CopyTask.Side side, CopyOrder order) {
        String volume = side == CopyTask.Side.sender ? "from" : "to";
        Path own = Programs.unchecked(() -> Files.createTempDirectory(mounts, "pod"));
        Programs.unchecked(() -> Files.createSymbolicLink(own.resolve(volume), mounts.resolve(volume)));
        Copier copier = new Copier(own, SimulatedDisks.PROGRAM, address);
        CompletableFuture<CopyReport> result = new CompletableFuture<>();
        Thread thread =
                new Thread(() -> result.complete(copier.run(new CopyTask(stage, side, bandwidth, List.of(order)))));
        thread.start();
        return new Job(own, copier, result, thread);
    }

    /** A file is proven only once its ctime is a second old. */
    CopyReport copyBesideThePod() {
        LockSupport.parkNanos(1_100_000_000);
        return done(run(CopyStage.bulk));
    }

    /** Judged by find, sha256sum and getfattr. */
    CopyReport assertSameAfterSync() {
        CopyReport report = done(run(CopyStage.sync));
        assertThat(shell(to, LISTING)).isEqualTo(shell(from, LISTING));
        return report;
    }

    static CopyReport done(CopyReport report) {
        assertThat(Json.text(report)).contains("\"done\":true");
        return report;
    }
}
