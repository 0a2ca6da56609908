package io.steadyset.migration.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.TargetEvidence;
import io.steadyset.model.Json;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Tools;
import io.steadyset.testing.Wait;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real copy on folders, judged by find, sha256sum, getfattr and getfacl. */
class CopierTest {
    private static final String LISTING = """
            cd "$1"
            find . -mindepth 1 -printf '%p %y %m %U %G %Ts %l' \\( -type d -o -printf ' %s %n' \\) -printf '\\0' | sort -z | od -c
            find . -type f -print0 | sort -z | xargs -0 sha256sum | od -c
            find . -mindepth 1 -print0 | sort -z | xargs -0 getfattr -h -d -m '^(user|system)' -e hex | od -c
            """;

    @TempDir
    Path mounts;

    private Path from;
    private Path to;

    @BeforeEach
    void mount() throws IOException {
        Stream.of("rsync", "setfacl", "setfattr").forEach(Tools::require);
        from = Files.createDirectories(mounts.resolve("from/0"));
        to = Files.createDirectories(mounts.resolve("to/0"));
    }

    private static String shell(Path folder, String script) {
        return Programs.run("", "bash", "-ec", "cd \"$1\"; " + script, "-", folder.toString())
                .orThrow();
    }

    private CopyReport run(CopyStage stage) {
        return run(stage, stage == CopyStage.sync ? TargetEvidence.Marked : TargetEvidence.None);
    }

    private CopyReport run(CopyStage stage, TargetEvidence evidence) {
        return new Copier(mounts).run(stage, List.of(new CopyOrder(0, 0, evidence, "token").argument()));
    }

    /** A file is proven only once its ctime is a second old. */
    private void copyBesideThePod() {
        Wait.throughout(Duration.ofMillis(1100), () -> {});
        assertThat(Json.text(run(CopyStage.bulk))).contains("\"done\":true");
    }

    private void assertSameAfterSync() {
        assertThat(Json.text(run(CopyStage.sync))).contains("\"done\":true");
        assertThat(shell(to, LISTING)).isEqualTo(shell(from, LISTING));
    }

    @Test
    void keepsEveryKindOfFileAndName() {
        shell(from, """
                mkdir -p a/lost+found 'sp ace' locked empty
                for name in '#hash' ';semi' -dash 'pl+us%41' $'new\\nline' $'\\xff\\xfe' $'\\xfe\\xff' '*' 'ü'; do echo "$name" > "./$name"; echo "$name" > "a/$name"; done
                ln ./-dash a/hard; ln -s /nowhere dangling; ln -s a folder-link; mkfifo pipe
                truncate -s 64M sparse; echo end >> sparse
                echo x > locked/file; chmod 555 locked; chmod 4751 a/hard; chmod 3770 empty
                setfattr -n user.colour -v blue sparse; setfacl -m u:1234:r sparse; setfacl -d -m g:99:rx a
                touch -d 2001-02-03 sparse empty; touch -h -d 2002-03-04 dangling
                if [ "$(id -u)" = 0 ]; then chown 999:998 'sp ace' a/ü; fi
                """);
        copyBesideThePod();
        shell(
                from,
                "chmod u+w locked; rm locked/file a/hard pipe; chmod u-w locked; mkdir pipe; rmdir empty; echo now > empty; setfattr -x user.colour sparse");
        assertSameAfterSync();
        assertThat(Long.parseLong(shell(to, "stat -c %b sparse").strip())).isLessThan(1024);
    }

    @Test
    void copiesChangesThatKeepSizeAndTime() {
        shell(
                from,
                "mkdir a b; echo one > a/f; echo two > b/f; echo old > edited; echo own > rotten; touch -d 2001-02-03 a/f b/f edited");
        copyBesideThePod();
        shell(from, "mv a c; mv b a; mv c b; echo new > edited; touch -d 2001-02-03 edited");
        shell(to, "echo bad > rotten; touch -r ../../from/0/rotten rotten");
        assertSameAfterSync();
    }

    @Test
    void copiesAWriteThroughAMemoryMapToAPageThatWasDirty() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(from.resolve("mapped").toFile(), "rw")) {
            MappedByteBuffer map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4096);
            map.put(0, (byte) 1);
            copyBesideThePod();
            map.put(1, (byte) 2);
            assertSameAfterSync();
            assertThat(Files.readAllBytes(to.resolve("mapped"))).startsWith(1, 2);
        }
    }

    @Test
    void leavesWhatIsProvenAloneInTheLastPass() {
        shell(from, "echo same > same; echo old > changed");
        copyBesideThePod();
        String before = shell(to, "stat -c '%i %z' same");
        shell(from, "echo more >> changed");
        assertSameAfterSync();
        assertThat(shell(to, "stat -c '%i %z' same")).isEqualTo(before);
    }

    @Test
    void refusesAVolumeThatTheFullestMemberWouldNotFitInto() {
        shell(from, "echo a > file");
        assertThat(new Copier(mounts)
                        .run(
                                CopyStage.bulk,
                                List.of(new CopyOrder(1L << 60, 1, TargetEvidence.None, "token").argument()))
                        .fault)
                .isEqualTo(CopyReport.Fault.DoesNotFit);
        assertThat(to.resolve("file")).doesNotExist();
    }

    /** Each script runs beside the folders {@code from} and {@code to}. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "rmdir to/0; ln -s ../from/0 to/0; echo a > from/0/f; ln -s f from/0/l | bulk      | None   | NotEmpty",
                "rmdir to/0; ln -s ../from/0 to/0                                      | bulk      | None   | SameFolder",
                "rmdir to/0; ln -s ../from to/0; echo a > from/0/f                     | bulk      | None   | NotEmpty",
                "rmdir to/0; mkdir -p from/0/a/b; ln -s ../from/0/a/b to/0             | bulk      | None   | SameFolder",
                "echo theirs > to/0/f                                                  | bulk      | None   | NotEmpty",
                "echo theirs > to/0/.steadyset-target-other                            | provision | None   | NotEmpty",
                "echo theirs > to/0/f                                                  | bulk      | Marked | Unmarked",
                "echo theirs > to/0/f                                                  | sync      | Marked | Unmarked",
                "rmdir to/0; ln -s ../from/0 to/0; echo a > from/0/f                   | sync      | Copied | SameFolder"
            })
    void writesOnlyToAVolumeThatIsNewAndOtherThanTheSource(
            String script, CopyStage stage, TargetEvidence evidence, CopyReport.Fault fault) {
        String files = "find . -printf '%p %y %l\\n' | sort; find . -type f | sort | xargs -r cat";
        String before = shell(mounts, script + "; " + files);
        assertThat(run(stage, evidence).fault).isEqualTo(fault);
        assertThat(shell(mounts, files)).isEqualTo(before);
    }

    @Test
    void leavesWhatTheNewFileSystemCameWithAndCopiesAgainAfterALastCopy() {
        shell(from, "echo a > file; mkdir .trash; echo mine > .trash/kept");
        shell(to, "mkdir lost+found .snapshot .trash");
        copyBesideThePod();
        assertThat(run(CopyStage.sync).done).isTrue();
        assertThat(shell(to, "ls -A; cat .trash/kept").lines())
                .containsExactlyInAnyOrder(".snapshot", ".trash", "file", "lost+found", "mine");
        shell(from, "echo b > file");
        assertThat(run(CopyStage.sync, TargetEvidence.Copied).done).isTrue();
        assertThat(to.resolve("file")).hasContent("b");
    }

    @Test
    void saysOfACopyThatFailsLaterThatItsVolumeWasNew() {
        CopyOrder tooLarge = new CopyOrder(Long.MAX_VALUE / 4, 0, TargetEvidence.None, "token");
        CopyReport report = new Copier(from.getParent().getParent()).run(CopyStage.bulk, List.of(tooLarge.argument()));
        assertThat(report.fault).isEqualTo(CopyReport.Fault.DoesNotFit);
        assertThat(report.volumes.get(0).foundNew).isTrue();
    }
}
