package io.steadyset.migration.copy;

import static io.steadyset.migration.copy.Folders.shell;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.CopyTask;
import io.steadyset.api.TargetEvidence;
import io.steadyset.model.Json;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real copy on folders, judged by find, sha256sum, getfattr and getfacl. */
class CopierTest {
    @TempDir
    Path mounts;

    private Folders folders;
    private Path from;
    private Path to;

    @BeforeEach
    void mount() {
        folders = new Folders(mounts);
        from = folders.from;
        to = folders.to;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void keepsEveryKindOfFileAndName(boolean apart) {
        folders.apart = apart;
        shell(from, """
                mkdir -p a/lost+found 'sp ace' locked empty
                for name in '#hash' ';semi' -dash 'pl+us%41' $'new\\nline' $'\\xff\\xfe' $'\\xfe\\xff' '*' 'ü'; do echo "$name" > "./$name"; echo "$name" > "a/$name"; done
                ln ./-dash a/hard; ln -s /nowhere dangling; ln -s a// folder-link; ln -s $'\\xff' odd-link; mkfifo pipe
                truncate -s 64M sparse; echo end >> sparse
                echo x > locked/file; chmod 555 locked; chmod 4751 a/hard; chmod 3770 empty
                setfattr -n user.colour -v blue sparse; setfacl -m u:1234:r sparse; setfacl -d -m g:99:rx a
                touch -d 2001-02-03 sparse empty; touch -h -d 2002-03-04 dangling
                if [ "$(id -u)" = 0 ]; then chown 999:998 'sp ace' a/ü; fi
                """);
        folders.copyBesideThePod();
        shell(
                from,
                "chmod u+w locked; rm locked/file a/hard pipe; chmod u-w locked; mkdir pipe; rmdir empty; echo now > empty; setfattr -x user.colour sparse");
        folders.assertSameAfterSync();
        assertThat(Long.parseLong(shell(to, "stat -c %b sparse").strip())).isLessThan(1024);
    }

    @Test
    void copiesChangesThatKeepSizeAndTime() {
        shell(
                from,
                "mkdir a b; echo one > a/f; echo two > b/f; echo old > edited; echo own > rotten; touch -d 2001-02-03 a/f b/f edited");
        folders.copyBesideThePod();
        shell(from, "mv a c; mv b a; mv c b; echo new > edited; touch -d 2001-02-03 edited");
        shell(to, "echo bad > rotten; touch -r ../../from/0/rotten rotten");
        folders.assertSameAfterSync();
    }

    @Test
    void copiesAWriteThroughAMemoryMapToAPageThatWasDirty() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(from.resolve("mapped").toFile(), "rw")) {
            MappedByteBuffer map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4096);
            map.put(0, (byte) 1);
            folders.copyBesideThePod();
            map.put(1, (byte) 2);
            folders.assertSameAfterSync();
            assertThat(Files.readAllBytes(to.resolve("mapped"))).startsWith(1, 2);
        }
    }

    @Test
    void leavesWhatIsProvenAloneInTheLastPass() {
        shell(from, "echo same > same; echo old > changed");
        folders.copyBesideThePod();
        String before = shell(to, "stat -c '%i %z' same");
        shell(from, "echo more >> changed");
        folders.assertSameAfterSync();
        assertThat(shell(to, "stat -c '%i %z' same")).isEqualTo(before);
    }

    @Test
    void refusesAVolumeThatTheFullestMemberWouldNotFitInto() {
        shell(from, "echo a > file");
        assertThat(folders.run(CopyStage.bulk, new CopyOrder(1L << 60, 1, TargetEvidence.None, "token", List.of()))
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
        assertThat(folders.run(stage, Folders.order(evidence)).fault).isEqualTo(fault);
        assertThat(shell(mounts, files)).isEqualTo(before);
    }

    @Test
    void leavesWhatTheNewFileSystemCameWithAndCopiesAgainAfterALastCopy() {
        shell(from, "echo a > file; mkdir .trash; echo mine > .trash/kept");
        shell(to, "mkdir lost+found .snapshot .trash");
        folders.copyBesideThePod();
        assertThat(folders.run(CopyStage.sync).done).isTrue();
        assertThat(shell(to, "ls -A; cat .trash/kept").lines())
                .containsExactlyInAnyOrder(".snapshot", ".trash", "file", "lost+found", "mine");
        shell(from, "echo b > file");
        assertThat(folders.run(CopyStage.sync, Folders.order(TargetEvidence.Copied)).done)
                .isTrue();
        assertThat(to.resolve("file")).hasContent("b");
    }

    @Test
    void takesAVolumeWithOnlyTheKubeletsDirectoriesForEmpty() {
        CopyOrder order = new CopyOrder(0, 0, TargetEvidence.None, "token", List.of("a/b c"));
        shell(to, "mkdir -p 'a/b c'; echo theirs > 'a/b c/file'");
        assertThat(folders.run(CopyStage.bulk, order).fault).isEqualTo(CopyReport.Fault.NotEmpty);
        shell(to, "rm 'a/b c/file'");
        Folders.done(folders.run(CopyStage.bulk, order));
        assertThat(CopyTask.parse(new CopyTask(CopyStage.bulk, CopyTask.Side.both, 0, List.of(order))
                                .arguments()
                                .subList(1, 5))
                        .orders())
                .containsExactly(order);
    }

    @Test
    void takesADashFromDfForNoLimitOnInodes() {
        assertThat(Json.text(
                        Utilities.usageIn(List.of("1B-blocks Used Avail Inodes IUsed IFree 9 2 7 5 5 -".split(" ")))))
                .isEqualTo("{\"availableBytes\":7,\"capacityBytes\":9,\"inodes\":5,\"inodesUsed\":5,\"usedBytes\":2}");
    }

    @Test
    void reportsAnyErrorAsItselfAndWithoutItsText() {
        CopyFailure failure = CopyFailure.of(new NumberFormatException("secret"));
        assertThat(List.of(failure.fault, failure.detail))
                .containsExactly(CopyReport.Fault.Unexpected, "NumberFormatException");
        assertThat(CopyFailure.of(new FileSystemException("No space left", null, "Input/output error")).fault)
                .isEqualTo(CopyReport.Fault.InputOutput);
    }

    @Test
    void saysOfACopyThatFailsLaterThatItsVolumeWasNew() {
        CopyOrder tooLarge = new CopyOrder(Long.MAX_VALUE / 4, 0, TargetEvidence.None, "token", List.of());
        CopyReport report = folders.run(CopyStage.bulk, tooLarge);
        assertThat(report.fault).isEqualTo(CopyReport.Fault.DoesNotFit);
        assertThat(report.volumes.get(0).foundNew).isTrue();
    }
}
