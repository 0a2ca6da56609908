package io.steadyset.migration.copy;

import static io.steadyset.migration.copy.Folders.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.TargetEvidence;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pass writes, and that the copy ends equal whatever was edited and wherever a Job was killed. */
class ChangedBlocksTest {
    @TempDir
    Path mounts;

    private Folders folders;

    @BeforeEach
    void mount() {
        folders = new Folders(mounts);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void writesOnlyTheBlocksThatDiffer(boolean apart) {
        folders.apart = apart;
        shell(folders.from, "for f in edited renamed punched cut; do head -c 20M /dev/urandom > $f; done");
        assertThat(folders.copyBesideThePod().volumes.get(0).bytesWritten).isEqualTo(80 << 20);
        shell(folders.from, """
                printf "other bytes" | dd of=edited bs=1 seek=9000000 conv=notrunc status=none; echo more >> edited
                mkdir new; mv renamed new/name
                fallocate -p -o 1M -l 18M punched
                truncate -s 3000000 cut; truncate -s 30M cut
                """);
        assertThat(folders.assertSameAfterSync().volumes.get(0).bytesWritten)
                .isEqualTo(2 * Sums.BLOCK + "more\n".length());
        assertThat(shell(folders.to, "du -m punched cut | cut -f 1").lines().map(Integer::valueOf))
                .allMatch(mebibytes -> mebibytes <= 4);
    }

    /** A tmpfs holds a larger ACL than an ext4 does. */
    @ParameterizedTest
    @CsvSource({"false, bulk", "true, bulk", "true, sync"})
    void failsOnAnAclThatTheNewVolumeCannotHold(boolean apart, CopyStage stage) throws IOException {
        String acl = "touch file; setfacl -m $(seq -s, -f u:%g:r 1000 1600) file";
        assumeTrue(shell(mounts, "(" + acl + ") 2> /dev/null || echo refused").contains("refused"));
        Path source = Files.createTempDirectory(Path.of("/dev/shm"), "steadyset");
        try {
            Files.delete(folders.from);
            Files.createSymbolicLink(folders.from, source);
            shell(source, acl);
            folders.apart = apart;
            assertThat(folders.run(stage, Folders.order(TargetEvidence.None)).fault)
                    .isEqualTo(CopyReport.Fault.Unsupported);
        } finally {
            shell(mounts, "rm -r " + source);
        }
    }

    /** Renaming a directory changes the ctime of no file in it. */
    @ParameterizedTest
    @ValueSource(strings = {"mv blue red", "mv blue red; mv green blue; mv red green"})
    void keepsHardLinksRightBelowARenamedDirectory(String rename) {
        shell(folders.from, "mkdir blue green; echo X > a; ln a blue/f; echo Y > b; ln b green/f");
        folders.copyBesideThePod();
        shell(folders.from, rename);
        folders.assertSameAfterSync();
    }

    /** A walk sees a file twice if it is renamed meanwhile, and a file system may repeat a number. */
    @Test
    void twoFilesWithOneInodeNumberShareNoSums() throws IOException {
        shell(folders.from, "head -c 2M /dev/urandom > a; cp a b");
        try (Workers workers = new Workers();
                Receiver receiver = new Receiver(folders.to, Folders.order(TargetEvidence.None), workers, () -> {})) {
            receiver.take();
            Entry entry = Entry.of(folders.from.resolve("a"));
            List<Request.File> files = List.of(new Request.File("a", entry, ""), new Request.File("b", entry, ""));
            receiver.arrange(files, List.of());
            Contents contents = new Contents(
                    new Tree(folders.from, Set.of()),
                    new Destination.Local(receiver),
                    new Sums(receiver.mark.token()),
                    new Pace(new CopyReport.Volume(), 0, () -> {}, System::nanoTime),
                    false);
            for (Request.File file : files) contents.send(List.of(file), workers);
        }
        assertThat(folders.to.resolve("b")).hasSameBinaryContentAs(folders.from.resolve("b"));
    }

    /** The stored sums must not hide what someone did to the copy. */
    @Test
    void mendsALargeCopyThatHasChangedSinceItsSums() {
        shell(folders.from, "head -c 3M /dev/urandom > large");
        folders.copyBesideThePod();
        shell(
                folders.to,
                "printf xyz | dd of=large bs=1 seek=5000 conv=notrunc status=none; touch -r ../../from/0/large large");
        assertThat(folders.assertSameAfterSync().volumes.get(0).bytesWritten).isEqualTo(Sums.BLOCK);
    }

    @Test
    void readsNoFasterThanTheBandwidth() {
        shell(folders.from, "head -c 4M /dev/urandom > large");
        folders.bandwidth = 4 << 20;
        CopyReport.Volume report = folders.copyBesideThePod().volumes.get(0);
        assertThat(report.firstCopyMillis).isGreaterThan(850);
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("copy.seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void endsEqualAfterRandomEditsAndKills(long seed) throws IOException {
        Random random = new Random(seed);
        folders.apart = seed % 3 == 2;
        edit(random, 40);
        folders.copyBesideThePod();
        for (int round = 0; round < 4; round++) {
            edit(random, 15);
            if (random.nextBoolean()) runUntilKilled(random);
            else {
                CompletableFuture<CopyReport> live = CompletableFuture.supplyAsync(() -> folders.run(CopyStage.bulk));
                edit(random, 15);
                Folders.done(live.join());
            }
        }
        edit(random, 15);
        folders.assertSameAfterSync();
        assertThat(shell(folders.from, "find . -type f ! -exec cmp -s {} ../../to/0/{} ';' -print"))
                .isEmpty();
    }

    /** It dies at a random request. In a write, some patches have their bytes and their sums, and one has only half of its bytes. */
    private void runUntilKilled(Random random) throws IOException {
        AtomicInteger left = new AtomicInteger(2 + random.nextInt(12));
        try (Workers workers = new Workers();
                Receiver receiver = new Receiver(folders.to, Folders.order(TargetEvidence.Marked), workers, () -> {})) {
            Destination local = new Destination.Local(receiver);
            Destination dying = new Destination() {
                @Override
                public synchronized Request.Answer ask(Request request) throws IOException {
                    if (left.decrementAndGet() > 0 && !(request instanceof Request.Leave)) return local.ask(request);
                    if (left.get() == 0 && request instanceof Request.Write write) {
                        int whole = write.patches().size() / 2;
                        local.ask(new Request.Write(write.patches().subList(0, whole), false));
                        Request.Patch torn = write.patches().get(whole);
                        try (RandomAccessFile file = new RandomAccessFile(
                                folders.to.resolve(torn.piece().name()).toFile(), "rw")) {
                            file.seek(torn.piece().offset());
                            file.write(torn.bytes(), 0, torn.bytes().length / 2);
                        }
                    }
                    throw new IllegalStateException("killed");
                }

                @Override
                public boolean rsync(Rsync rsync) throws IOException {
                    return local.rsync(rsync);
                }
            };
            VolumeCopy copy = new VolumeCopy(
                    folders.from,
                    dying,
                    Folders.order(TargetEvidence.Marked),
                    new CopyReport.Volume(),
                    workers,
                    () -> {});
            assertThatThrownBy(copy::sync).hasMessage("killed");
        }
    }

    private void edit(Random random, int edits) throws IOException {
        for (int count = 0; count < edits; count++) {
            Path path = anyName(random);
            Path other = anyName(random);
            try {
                switch (random.nextInt(12)) {
                    case 0 -> Files.move(path, other, StandardCopyOption.REPLACE_EXISTING);
                    case 1 -> shell(folders.from, "rm -rf " + path);
                    case 2 -> Files.createDirectory(path);
                    case 3, 6 -> Files.createLink(other, path);
                    case 4 -> Files.createSymbolicLink(path, Path.of(random.nextBoolean() ? "a" : "nowhere/at/all"));
                    case 5 ->
                        shell(
                                folders.from,
                                "test -L %1$s || ! test -f %1$s || { setfattr -n user.n -v %2$d %1$s; chmod 6%3$d4 %1$s; }"
                                        .formatted(path, count, random.nextInt(8)));
                    default -> write(random, path);
                }
            } catch (FileSystemException impossible) {
                // Such as a file below a file.
            }
        }
    }

    private Path anyName(Random random) {
        Path path = folders.from.resolve("" + (char) ('a' + random.nextInt(5)));
        return random.nextInt(3) == 0 ? path.resolve("" + (char) ('a' + random.nextInt(3))) : path;
    }

    /** Data, zeros, a hole or a new length, at any offset, and at times with the old mtime. */
    private void write(Random random, Path path) throws IOException {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS))
            return;
        if (!Files.exists(path)) Files.createFile(path);
        FileTime modified = Files.getLastModifiedTime(path);
        long offset = random.nextInt(1 << (8 + random.nextInt(17)));
        byte[] bytes = new byte[1 + random.nextInt(1 << (4 + random.nextInt(18)))];
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            int kind = random.nextInt(6);
            if (kind > 2) random.nextBytes(bytes);
            file.seek(offset);
            if (kind == 0) file.setLength(offset);
            else if (kind == 1) Utilities.punchHole(path, offset, bytes.length);
            else file.write(bytes);
        }
        if (random.nextInt(3) == 0) Files.setLastModifiedTime(path, modified);
    }
}
